import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { WORKFLOW_PATH } from '../../action/workflow.ts';
import { WrongCall } from '../../errors.ts';
import { isPolicyPath, POLICY_PATH } from '../../policy/load.ts';
import { CODEOWNERS_PATHS, entriesFor, unowned } from './code-owners.ts';
import { STARTER_POLICY } from './starter-policy.ts';

/** The file that is there under another letter case or extension, or else the usual path. */
async function pathInUse(root: string, usual: string, isSame: (file: string) => boolean): Promise<string> {
  const folder = path.posix.dirname(usual);
  const names = await fs.readdir(path.join(root, folder)).catch(() => []);
  return names.map((name) => `${folder}/${name}`).find(isSame) ?? usual;
}

async function create(root: string, file: string, text: string): Promise<string> {
  await fs.mkdir(path.dirname(path.join(root, file)), { recursive: true });
  try {
    await fs.writeFile(path.join(root, file), text, { flag: 'wx' });
    return `Wrote ${file}`;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return `Kept ${file}, which is already there`;
    throw error;
  }
}

/** Only creates and appends. Returns a line for each file. */
export async function writeStarterFiles(root: string, workflowText: string, owners: string[]): Promise<string[]> {
  const workflow = await pathInUse(root, WORKFLOW_PATH, (file) => /\/pair-verify\.ya?ml$/i.test(file));
  const policy = await pathInUse(root, POLICY_PATH, isPolicyPath);
  const ownersFile = CODEOWNERS_PATHS.find((file) => existsSync(path.join(root, file)));
  const codeOwners = ownersFile ? await fs.readFile(path.join(root, ownersFile), 'utf8') : '';
  const target = ownersFile ?? CODEOWNERS_PATHS[0];
  const lacking = unowned(codeOwners, [workflow, policy, target]);
  if (lacking.length > 0 && owners.length === 0) {
    throw new WrongCall('Name who must review the workflow and the policy: --owner @user or --owner @org/team.');
  }
  const lines = [await create(root, workflow, workflowText), await create(root, policy, STARTER_POLICY)];
  if (lacking.length === 0) return [...lines, `Kept ${target}, which gives both an owner`];
  await fs.appendFile(path.join(root, target), entriesFor(codeOwners, lacking, owners));
  return [...lines, `Added ${owners.join(' ')} to ${target} for ${lacking.join(', ')}`];
}
