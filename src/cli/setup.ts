import type { Command } from 'commander';
import { setUpSandbox } from '../sandbox/setup.ts';

export function setupCommand(program: Command): void {
  program
    .command('setup')
    .description('install and test the sandbox, or print the command that does')
    .action(async () => {
      process.exitCode = (await setUpSandbox(console.log)) ? 0 : 2;
    });
}
