import { type Command, InvalidArgumentError } from 'commander';
import { PLACEHOLDER, REQUIRED_CHECK, WORKFLOW_PATH, workflowText } from '../action/workflow.ts';
import { Unverifiable, WrongCall } from '../errors.ts';
import { askGit } from '../freeze/git.ts';
import { writeStarterFiles } from './init/files.ts';
import { tryBase } from './init/try-base.ts';
import { type OperatorFlags, operatorFrom, withOperatorFlags } from './operator-flags.ts';
import { showProgress } from './progress.ts';

interface Flags extends OperatorFlags {
  repo: string;
  base?: string;
  owner?: string[];
  action: string;
}

function addOwner(owner: string, earlier: string[] = []): string[] {
  if (/^(@[\w-]+(\/[\w.-]+)?|[\w.+-]+@[\w.-]+)$/.test(owner)) return [...earlier, owner];
  throw new InvalidArgumentError('Expected @user, @org/team or an email address.');
}

function actionName(name: string): string {
  if (/^\w[\w.-]*\/[\w./-]+@[\w./-]+$/.test(name)) return name;
  throw new InvalidArgumentError('Expected ACCOUNT/REPOSITORY@VERSION.');
}

/** The default branch's name, and the ref that this clone has for it. */
async function baseOf(root: string, given?: string): Promise<{ branch: string; ref: string }> {
  const ofOrigin = await askGit(root, ['symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD']);
  const names = given ? [given] : [...(ofOrigin ? [ofOrigin] : []), 'main', 'master', 'trunk'];
  for (const branch of names.map((name) => name.replace(/^origin\//, ''))) {
    for (const ref of [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`]) {
      if (await askGit(root, ['rev-parse', '--verify', '--quiet', ref])) return { branch, ref };
    }
  }
  throw new WrongCall(`Found no default branch (tried ${names.join(', ')}). Name one with --base.`);
}

async function accountOf(root: string): Promise<string | undefined> {
  const url = await askGit(root, ['remote', 'get-url', 'origin']);
  return url?.match(/^(?:\w+:\/\/[^/]+\/|[^/:]+:)([\w-]+)\/[^/]+\/?$/)?.[1];
}

async function reportOnBase(root: string, ref: string, flags: Flags, signal: AbortSignal): Promise<string> {
  const progress = showProgress(process.stderr);
  try {
    return await tryBase(root, ref, { operator: operatorFrom(flags), signal, progress: progress.update });
  } catch (error) {
    if (error instanceof Unverifiable) return `Could not run: ${error.message}\n${error.remedy}`;
    throw error;
  } finally {
    progress.stop();
  }
}

async function run(flags: Flags, signal: AbortSignal): Promise<void> {
  const root = await askGit('.', ['-C', flags.repo, 'rev-parse', '--show-toplevel']);
  if (!root) throw new WrongCall(`"${flags.repo}" is not in a git work tree. Name one with --repo.`);
  const { branch, ref } = await baseOf(root, flags.base);
  const account = flags.owner ? undefined : await accountOf(root);
  const owners = flags.owner ?? (account ? [`@${account}`] : []);
  console.log((await writeStarterFiles(root, workflowText(flags.action, branch), owners)).join('\n'));
  console.log(`\nThe commands of ${branch}, in the sandbox:\n${await reportOnBase(root, ref, flags, signal)}`);
  const steps = [
    ...(flags.action === PLACEHOLDER ? [`In ${WORKFLOW_PATH}, put the account that hosts Pair Verify for OWNER.`] : []),
    ...(account ? [`If ${account} is an organization, name one of its teams in CODEOWNERS instead.`] : []),
    `Commit these files to ${branch}.`,
    `In the rules for ${branch}, require the check "${REQUIRED_CHECK}" and a review from code owners.`,
  ];
  console.log(`\nNext:\n${steps.map((step, index) => `${index + 1}. ${step}`).join('\n')}`);
}

export function initCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('init')
    .description('write the workflow, a policy and code owners for both, and try the default branch in the sandbox')
    .option('--repo <dir>', 'the clone', '.')
    .option('--base <branch>', 'the default branch (default: detected)')
    .option(
      '--owner <name>',
      "who reviews the workflow and the policy; repeatable (default: origin's account)",
      addOwner,
    )
    .option('--action <name>', 'the Action and its version, as a workflow names them', actionName, PLACEHOLDER);
  withOperatorFlags(command).action((flags: Flags) => run(flags, signal));
}
