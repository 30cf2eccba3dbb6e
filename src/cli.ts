#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { initCommand } from './cli/init.ts';
import { replayCommand } from './cli/replay.ts';
import { setupCommand } from './cli/setup.ts';
import { verifyCommand } from './cli/verify.ts';
import { Unverifiable, WrongCall } from './errors.ts';
import { product } from './product.ts';

const interrupted = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => interrupted.abort());
// A reader such as `head` may close the pipe early. The exit code must still be the verdict's.
process.stdout.on('error', () => {});

const program = new Command('pair-verify')
  .description('Freezes a change, runs it, and blocks only on faults that it reproduced.')
  .version(product().version)
  .exitOverride();
verifyCommand(program, interrupted.signal);
replayCommand(program, interrupted.signal);
initCommand(program, interrupted.signal);
setupCommand(program);

function exitCodeAfter(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (interrupted.signal.aborted) return 130;
  if (error instanceof WrongCall) console.error(`error: ${error.message}`);
  else if (error instanceof Unverifiable) console.error(`Could not run: ${error.message}\n${error.remedy}`);
  else console.error(error);
  return 2;
}

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = exitCodeAfter(error);
});
