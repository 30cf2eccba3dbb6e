import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { openBubblewrap } from '../../../sandbox/bubblewrap.ts';
import type { Mount, Outcome } from '../../../sandbox/sandbox.ts';
import type { Engine, Question } from '../engine.ts';
import { converse, type Setting } from './cli-conversation.ts';
import { findProgram, networkVariables, pickVariables } from './cli-program.ts';
import { codexConfig } from './codex-config.ts';
import { followCodex } from './codex-events.ts';

const LINK_LOGIN = 'ln -s "$PAIR_VERIFY_LOGIN" ~/.codex/auth.json && ';
/** With --strict-config, a version that does not know one of our settings refuses to run. */
const RUN =
  'exec "$PROGRAM" exec --json --strict-config --ignore-rules --ephemeral --skip-git-repo-check - <~/context >&3';

/** From npm, the program is a script that starts a binary of another package. */
function installOf(program: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? program;
}

/** The login file alone, and writable: Codex renews a login in place, so a copy would log the operator out. */
function storedLogin(env: NodeJS.ProcessEnv): Mount | undefined {
  const home = env.CODEX_HOME || (env.HOME && path.join(env.HOME, '.codex'));
  const file = home && path.resolve(home, 'auth.json');
  return file && existsSync(file) ? { dir: file, writable: true } : undefined;
}

/** Codex as a judge. Its own read-only mode shows the whole machine, so it runs in our sandbox, with a new home. */
export async function openCodexCli(model: string | undefined, env: NodeJS.ProcessEnv): Promise<Engine> {
  const program = findProgram('codex', '@openai/codex', env);
  const given = pickVariables(env, ['CODEX_API_KEY', 'OPENAI_API_KEY', 'OPENAI_BASE_URL']);
  const key = given.CODEX_API_KEY ?? given.OPENAI_API_KEY;
  const login = key ? undefined : storedLogin(env);

  async function run(question: Question, { instructions, server, scratch, limits }: Setting): Promise<Outcome> {
    const sandbox = await openBubblewrap({ toolCaches: [installOf(program)], hidden: [] }, scratch.make);
    const disk = { layers: [], scratch: await scratch.make() };
    const home = path.join(disk.scratch, 'box/home');
    const config = codexConfig(instructions, server, model, given.OPENAI_BASE_URL);
    await fs.mkdir(path.join(home, '.codex'), { recursive: true });
    await fs.writeFile(path.join(home, '.codex/config.toml'), config);
    await fs.writeFile(path.join(home, 'context'), question.context);
    const task = {
      command: login ? LINK_LOGIN + RUN : RUN,
      env: { PROGRAM: program, ...networkVariables(env), ...(key && { CODEX_API_KEY: key }) },
      mounts: login && { login },
      network: true,
    };
    return sandbox.run({ ...task, ...limits }, disk);
  }

  const name = model ? `codex-cli:${model}` : 'codex-cli';
  const remedy = 'Check that codex is up to date and logged in, or set OPENAI_API_KEY. Then run again.';
  return {
    name,
    model: model ?? name,
    contextTokens: 250_000,
    ask: (question) => converse({ name, secrets: key ? [key] : [], remedy, follow: followCodex, run }, question),
  };
}
