import { type AppSettings, appSettings } from '../policy/checks.ts';
import type { Policy } from '../policy/schema.ts';
import { parseManifest } from './manifests.ts';
import type { Repository } from './repository.ts';

export const PREVIEW_PATH = 'preview.json';

export interface App extends AppSettings {
  origin: 'policy' | 'preview';
}

/** The policy's app, or else the commit's preview.json. A file of that name with no start command is another tool's. */
export async function readApp(repo: Repository, commit: string, { app }: Policy): Promise<App | undefined> {
  if (app !== undefined) return app ? { ...app, origin: 'policy' } : undefined;
  const preview = parseManifest(await repo.read(commit, PREVIEW_PATH));
  if (!preview) return undefined;
  const { start, install, port } = preview;
  const { data } = appSettings.safeParse({ start, install: install || undefined, port: Number(port) || undefined });
  return data && { ...data, origin: 'preview' };
}
