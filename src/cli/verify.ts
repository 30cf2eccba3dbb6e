import fs from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { renderJson } from '../report/json.ts';
import { renderMarkdown } from '../report/markdown.ts';
import { renderSarif } from '../report/sarif.ts';
import { MODES, type Mode, type Verdict } from '../report/schema.ts';
import { renderTerminal } from '../report/terminal.ts';
import { verify } from '../verify.ts';
import { checkWritable, readInput } from './files.ts';
import { type ModelChoice, openModels } from './models.ts';
import { type OperatorFlags, operatorFrom, withOperatorFlags } from './operator-flags.ts';
import { readPrivateChecks } from './private-checks.ts';
import { showProgress, wantsColour } from './progress.ts';
import { uncommittedNotice } from './uncommitted.ts';

const EXIT_CODES: Record<Verdict, number> = { PASS: 0, PASS_WITH_ISSUES: 0, NEEDS_WORK: 1, BLOCKED: 2 };

const RENDERERS = { json: renderJson, markdown: renderMarkdown, sarif: renderSarif };

interface Flags extends OperatorFlags, ModelChoice, Partial<Record<keyof typeof RENDERERS, string>> {
  repo: string;
  base?: string;
  head?: string;
  title?: string;
  bodyFile?: string;
  mode?: Mode;
  checks?: string;
}

async function run(flags: Flags, signal: AbortSignal): Promise<void> {
  const outputs = Object.entries(RENDERERS).flatMap(([format, render]) => {
    const file = flags[format as keyof typeof RENDERERS];
    return file === undefined ? [] : [{ file, render }];
  });
  await Promise.all(outputs.map(({ file }) => checkWritable(file)));
  const { repo, base, head, title, bodyFile, mode } = flags;
  const description = bodyFile === undefined ? undefined : await readInput(bodyFile);
  const privateChecks = flags.checks === undefined ? undefined : await readPrivateChecks(flags.checks);
  const models = await openModels(flags, process.env);
  const progress = showProgress(process.stderr);
  const report = await verify(
    { repo, base, head, title, description, privateChecks },
    { operator: operatorFrom(flags), mode, models, signal, progress: progress.update },
  ).finally(progress.stop);
  await Promise.all(outputs.map(({ file, render }) => fs.writeFile(file, render(report))));
  const colour = wantsColour(process.stdout);
  process.stdout.write(
    renderTerminal(report, { colour, reportFile: flags.json, repo: repo === '.' ? undefined : repo }),
  );
  const ours = [...outputs.map(({ file }) => file), ...(bodyFile ? [bodyFile] : [])];
  const notice = await uncommittedNotice(repo, report.frozen.head, ours);
  if (notice) process.stdout.write(`\n${notice}\n`);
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
    .option('--primary <engine>', 'a model for the primary seat, such as anthropic:MODEL; it is sent your code')
    .option('--pair <engine>', 'a model for the pair seat; it is sent your code')
    .option('--max-cost <usd>', 'the spending cap for the models of one run, in US dollars')
    .option('--checks <file>', 'private checks from outside the repository; only their names and results are shown')
    .option('--json <file>', 'write the report as JSON')
    .option('--markdown <file>', 'write the report as Markdown')
    .option('--sarif <file>', 'write the findings as SARIF 2.1.0')
    .option('--no-sandbox', "run the repository's own commands unconfined, and no probes; for code that you trust");
  withOperatorFlags(command).action((flags: Flags) => run(flags, signal));
}
