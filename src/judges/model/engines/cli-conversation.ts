import os from 'node:os';
import readline from 'node:readline';
import * as z from 'zod';
import { Unverifiable } from '../../../errors.ts';
import { excerpt } from '../../../sandbox/capped-output.ts';
import type { Outcome, Task } from '../../../sandbox/sandbox.ts';
import { openScratch, type Scratch } from '../../../workspace/scratch.ts';
import type { Question } from '../engine.ts';
import { serveTools, type ToolServer } from './mcp-tools.ts';

/** A backstop. The question's own deadline comes first. */
export const LONGEST_MS = 3_600_000;

/** What a CLI needs for one conversation. */
export interface Setting {
  /** The judge's instructions, with the shape of the answer. */
  instructions: string;
  server: ToolServer;
  scratch: Scratch;
  /** For the CLI's task, whose file descriptor 3 takes its events. */
  limits: Pick<Task, 'timeoutMs' | 'signal' | 'connect'>;
}

/** Follows one run of a CLI. */
export interface Transcript {
  /** Takes each line of its JSON output. */
  add(event: unknown): void;
  /** Charges what is still uncharged, and tells how the run ended. Neither field is set if it did not say. */
  end(): { answer?: string; failure?: string };
}

export interface Cli {
  name: string;
  /** Values to keep out of every text. */
  secrets: string[];
  remedy: string;
  follow(question: Question): Transcript;
  run(question: Question, setting: Setting): Promise<Outcome>;
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function instructionsOf({ instructions, schema }: Question): string {
  const shape = JSON.stringify(z.toJSONSchema(schema, { io: 'input' }));
  return `${instructions}\n\nYour last message must be one JSON object of this schema, and nothing else:\n${shape}\n`;
}

/** One run of a CLI, with the question's tools on offer. It leaves no process, port or file behind. */
export async function converse(cli: Cli, question: Question): Promise<string> {
  const scratch = await openScratch(os.tmpdir());
  const server = await serveTools(question);
  const transcript = cli.follow(question);
  const signal = AbortSignal.any([question.signal, server.overrun]);
  const connect: Task['connect'] = (input) => {
    readline
      .createInterface({ input })
      .on('line', (line) => transcript.add(parseLine(line)))
      .on('error', () => input.destroy());
  };
  const hide = (text: string): string =>
    [...cli.secrets, server.token].reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
  const failed = (cause: string, output = ''): Unverifiable =>
    new Unverifiable('judge-failed', `${cli.name} ${hide(cause).slice(0, 500)}`, cli.remedy, excerpt(hide(output)));

  let outcome: Outcome | undefined;
  try {
    const limits = { timeoutMs: LONGEST_MS, signal, connect };
    outcome = await cli.run(question, { instructions: instructionsOf(question), server, scratch, limits });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    server.close();
    await scratch.close();
  }

  const { answer, failure } = transcript.end();
  if (server.overrun.aborted) throw failed('kept calling tools after it was asked for its answer.');
  if (!outcome || outcome.timedOut) throw failed('did not answer in time.');
  if (failure !== undefined) throw failed(`failed: ${failure}`, outcome.output);
  if (answer === undefined || outcome.exitCode !== 0) {
    throw failed(`ended with status ${outcome.exitCode} and no answer.`, outcome.output);
  }
  return hide(answer);
}
