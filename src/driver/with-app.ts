import type { Context } from '../context.ts';
import type { App } from '../freeze/app.ts';
import type { Witness } from '../report/schema.ts';
import type { Installed } from '../workspace/workspace.ts';
import { launchOf, witnessOf } from './plan.ts';
import { prepareTree } from './prepare.ts';

/** A model's witness or probe asks for the running app by naming `APP_URL`. It then carries how to start it. */
export function withApp(app: App | undefined, witness: Witness): Witness {
  const { command, files, timeout } = witness;
  if (!app || ![command, ...Object.values(files)].some((text) => text.includes('APP_URL'))) return witness;
  return { ...witness, ...witnessOf({ app: launchOf(app), handOver: command, timeout }, files) };
}

/** The commit as this witness needs it. */
export function treeFor(context: Context, commit: string, { app, fromBase }: Witness): Promise<Installed> {
  const { frozen, workspace, signal } = context;
  return prepareTree({ workspace, repo: frozen.repo, signal }, commit, { app: app ? frozen.app : undefined, fromBase });
}
