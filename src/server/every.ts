import { setTimeout } from 'node:timers/promises';

/** Does `work` now and after each pause, never twice at once. The result stops it, and waits for work under way. */
export function every(
  seconds: number,
  work: () => Promise<unknown>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stop = new AbortController();
  async function loop(): Promise<void> {
    while (!stop.signal.aborted) {
      await work().catch(onError);
      await setTimeout(seconds * 1000, undefined, { signal: stop.signal }).catch(() => {});
    }
  }
  const looping = loop();
  return () => {
    stop.abort();
    return looping;
  };
}
