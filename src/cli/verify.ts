import fs from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { MODES, type Mode, type Report, type Verdict } from '../report/schema.ts';
import { verify } from '../verify.ts';
import { checkWritable, readInput } from './files.ts';
import { type OperatorFlags, operatorFrom, withOperatorFlags } from './operator-flags.ts';

const EXIT_CODES: Record<Verdict, number> = { PASS: 0, PASS_WITH_ISSUES: 0, NEEDS_WORK: 1, BLOCKED: 2 };

const RENDERERS = {
  json: (report: Report): string => `${JSON.stringify(report, null, 2)}\n`,
};

interface Flags extends OperatorFlags, Partial<Record<keyof typeof RENDERERS, string>> {
  repo: string;
  base?: string;
  head?: string;
  title?: string;
  bodyFile?: string;
  mode?: Mode;
}

async function run(flags: Flags, signal: AbortSignal): Promise<void> {
  const outputs = Object.entries(RENDERERS).flatMap(([format, render]) => {
    const file = flags[format as keyof typeof RENDERERS];
    return file === undefined ? [] : [{ file, render }];
  });
  await Promise.all(outputs.map(({ file }) => checkWritable(file)));
  const { repo, base, head, title, bodyFile, mode } = flags;
  const description = bodyFile === undefined ? undefined : await readInput(bodyFile);
  const report = await verify(
    { repo, base, head, title, description },
    { operator: operatorFrom(flags), mode, signal },
  );
  await Promise.all(outputs.map(({ file, render }) => fs.writeFile(file, render(report))));
  console.log([report.verdict, ...report.findings.map((finding) => finding.message)].join('\n'));
  process.exitCode = EXIT_CODES[report.verdict];
}

export function verifyCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('verify')
    .description('verify a change; exits 0 if it passes, 1 if it needs work, 2 if it could not be verified')
    .option('--repo <dir>', 'the clone', '.')
    .option('--base <ref>', 'the branch that the change would merge into (default: the default branch)')
    .option('--head <ref>', 'the change (default: HEAD)')
    .option('--title <text>', 'its title (default: from the commit messages)')
    .option('--body-file <file>', 'its description; - for standard input')
    .addOption(new Option('--mode <mode>', "when the pair runs (default: the policy's, or gated)").choices(MODES))
    .option('--json <file>', 'write the report as JSON')
    .option('--no-sandbox', "run the repository's own commands unconfined, and no probes; for code that you trust");
  withOperatorFlags(command).action((flags: Flags) => run(flags, signal));
}
