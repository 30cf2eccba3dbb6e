import { clearLine, cursorTo } from 'node:readline';
import { oneLine, withoutCommands } from '../report/plain-text.ts';

export interface Progress {
  update(activity: string): void;
  /** Leaves the terminal as it was found. */
  stop(): void;
}

function isLive(stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv): boolean {
  return Boolean(stream.isTTY) && env.TERM !== 'dumb';
}

export function wantsColour(stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv = process.env): boolean {
  return isLive(stream, env) && !env.NO_COLOR;
}

/** One line that is rewritten in place on a terminal, and a line for each new activity anywhere else. */
export function showProgress(stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv = process.env): Progress {
  const live = isLive(stream, env);
  const started = performance.now();
  let current = '';
  let stopped = false;

  function erase(): void {
    cursorTo(stream, 0);
    clearLine(stream, 0);
  }

  function draw(): void {
    const line = withoutCommands(`[${Math.floor((performance.now() - started) / 1000)} s] ${current}`);
    if (live) erase();
    // A line that wraps could not be erased.
    stream.write(live ? line.slice(0, (stream.columns || 80) - 1) : `${line}\n`);
  }

  const clock = live ? setInterval(draw, 1000).unref() : undefined;
  return {
    update(activity) {
      const next = oneLine(activity);
      if (stopped || next === current) return;
      current = next;
      draw();
    },
    stop() {
      stopped = true;
      clearInterval(clock);
      if (live) erase();
    },
  };
}
