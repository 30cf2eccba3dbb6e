import { WrongCall } from '../../../errors.ts';
import type { Engine } from '../engine.ts';
import { isProvider } from './providers.ts';

export { MissingKey } from './settings.ts';

const FORMS =
  'anthropic:MODEL, openai:MODEL, google:MODEL, compatible:MODEL, claude-cli[:MODEL], codex-cli[:MODEL] or command:EXECUTABLE';

/** Sends nothing. Keys and endpoints come from `env` alone. */
export async function openEngine(spec: string, env: NodeJS.ProcessEnv): Promise<Engine> {
  const [prefix = '', ...rest] = spec.split(':');
  const kind = prefix.trim().toLowerCase();
  const name = rest.join(':').trim();
  if (isProvider(kind) && name) return (await import('./http-engine.ts')).openHttpEngine(kind, name, env);
  if (kind === 'claude-cli') return (await import('./claude-cli.ts')).openClaudeCli(name || undefined, env);
  if (kind === 'codex-cli') return (await import('./codex-cli.ts')).openCodexCli(name || undefined, env);
  if (kind === 'command' && name) return (await import('./command.ts')).openCommand(name, env);
  throw new WrongCall(`${JSON.stringify(spec)} names no engine. Write ${FORMS}.`);
}
