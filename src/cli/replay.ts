import type { Command } from 'commander';
import * as z from 'zod';
import { messageOf, WrongCall } from '../errors.ts';
import type { Standing } from '../proof/witness.ts';
import { replay } from '../replay.ts';
import { printable } from '../report/plain-text.ts';
import { type Report, reportSchema } from '../report/schema.ts';
import { excerpt } from '../sandbox/capped-output.ts';
import { readInput } from './files.ts';
import { type OperatorFlags, operatorFrom, withOperatorFlags } from './operator-flags.ts';
import { showProgress } from './progress.ts';

const ENDINGS: Record<Standing, [number, string]> = {
  holds: [0, 'The witness holds: the behaviour is right.'],
  fails: [1, 'The witness fails: the behaviour is wrong.'],
  unrunnable: [2, 'The witness could not run.'],
};

async function readReport(file: string): Promise<Report> {
  const text = await readInput(file);
  try {
    return reportSchema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new WrongCall(`${file} is not a report from \`pair-verify verify --json\`:\n${printable(cause)}`);
  }
}

export function replayCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('replay')
    .description(
      "run a finding's witness; exits 0 where the behaviour is right, 1 where it is wrong, 2 if it could not run",
    )
    .argument('<report>', 'a JSON report')
    .argument('<finding>', "the finding's id")
    .option('--repo <dir>', 'the clone', '.')
    .option('--ref <ref>', 'the commit to run it on', 'HEAD');
  withOperatorFlags(command).action(
    async (file: string, id: string, flags: OperatorFlags & { repo: string; ref: string }) => {
      const report = await readReport(file);
      const progress = showProgress(process.stderr);
      const options = { operator: operatorFrom(flags), signal, progress: progress.update };
      const { standing, output } = await replay(report, id, flags.repo, flags.ref, options).finally(progress.stop);
      const [exitCode, sentence] = ENDINGS[standing];
      if (standing !== 'holds') console.log(`${printable(excerpt(output))}\n`);
      console.log(sentence);
      process.exitCode = exitCode;
    },
  );
}
