import fs from 'node:fs';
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
/** Above what any of our tools returns, so that a CLI cuts nothing from it. */
export const TOOL_OUTPUT_TOKENS = 100_000;
const MAX_CAUSE_CHARACTERS = 500;

/** What a CLI needs for one conversation. */
export interface Setting {
  /** The judge's instructions, with the shape of the answer. */
  instructions: string;
  server: ToolServer;
  /** An empty folder for this conversation. */
  dir: string;
  scratch: Scratch;
  /** For the CLI's task, whose file descriptor 3 takes its events. */
  limits: Pick<Task, 'timeoutMs' | 'signal' | 'connect'>;
}

/** Follows one run of a CLI. */
export interface Transcript {
  /** Takes each line of its JSON output. */
  add(line: string): void;
  /** Charges what is still uncharged, and tells how the run ended. Neither field is set if it did not say. */
  end(): { answer?: string; failure?: string };
}

export interface Cli {
  name: string;
  /** These, and the tokens in the login file, are kept out of every error. */
  keys: string[];
  loginFile: string | undefined;
  remedy: string;
  follow(question: Question, dir: string): Transcript;
  run(question: Question, setting: Setting): Promise<Outcome>;
}

/** Undefined for the many lines that are of no interest. */
export function parseLine<T>(line: string, shape: z.ZodType<T>): T | undefined {
  try {
    return shape.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

function instructionsOf({ instructions, schema }: Question): string {
  const shape = JSON.stringify(z.toJSONSchema(schema, { io: 'input' }));
  return `${instructions}\n\nYour last message must be one JSON object of this schema, and nothing else:\n${shape}\n`;
}

/** The report is public, and an endpoint may quote the key that it refused. */
function failed({ name, keys, loginFile, remedy }: Cli, cause: string, output = ''): Unverifiable {
  const login = loginFile && fs.existsSync(loginFile) ? fs.readFileSync(loginFile, 'utf8') : '';
  const secrets = [...keys, ...(login.match(/[^"\s]{16,}/g) ?? [])];
  const hide = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
  const message = `${name} ${hide(cause).slice(0, MAX_CAUSE_CHARACTERS)}`;
  return new Unverifiable('judge-failed', message, remedy, excerpt(hide(output)) || undefined);
}

/** Gives nothing if the run was stopped. */
async function runUnlessStopped(cli: Cli, question: Question, setting: Setting): Promise<Outcome | undefined> {
  try {
    return await cli.run(question, setting);
  } catch (error) {
    if (setting.limits.signal?.aborted) return undefined;
    throw error;
  }
}

async function converseIn(cli: Cli, question: Question, scratch: Scratch, server: ToolServer): Promise<string> {
  const dir = await scratch.make();
  const transcript = cli.follow(question, dir);
  const limits: Setting['limits'] = {
    timeoutMs: LONGEST_MS,
    signal: AbortSignal.any([question.signal, server.overrun]),
    connect(input) {
      const lines = readline.createInterface({ input });
      lines.on('line', transcript.add).on('error', () => lines.close());
    },
  };
  const instructions = instructionsOf(question);
  const outcome = await runUnlessStopped(cli, question, { instructions, server, dir, scratch, limits });
  const { answer, failure } = transcript.end();
  if (server.overrun.aborted) throw failed(cli, 'kept calling tools after it was asked for its answer.');
  if (!outcome || outcome.timedOut) throw failed(cli, 'did not answer in time.');
  if (failure !== undefined) throw failed(cli, `failed: ${failure}`, outcome.output);
  if (answer === undefined) throw failed(cli, `ended with status ${outcome.exitCode} and no answer.`, outcome.output);
  return answer;
}

/** One run of a CLI, with the question's tools on offer. It leaves no process, port or file behind. */
export async function converse(cli: Cli, question: Question): Promise<string> {
  const scratch = await openScratch(os.tmpdir());
  let server: ToolServer | undefined;
  try {
    server = await serveTools(question);
    return await converseIn(cli, question, scratch, server);
  } finally {
    server?.close();
    await scratch.close();
  }
}
