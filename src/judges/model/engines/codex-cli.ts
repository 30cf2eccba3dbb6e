import fs from 'node:fs/promises';
import path from 'node:path';
import { openBubblewrap } from '../../../sandbox/bubblewrap.ts';
import type { Outcome, Task } from '../../../sandbox/sandbox.ts';
import type { Engine, Question } from '../engine.ts';
import { lookUp } from './catalogue.ts';
import { type Cli, converse, type Setting } from './cli-conversation.ts';
import { findProgram, loginFileOf, networkVariables } from './cli-program.ts';
import { codexConfig } from './codex-config.ts';
import { followCodex } from './codex-events.ts';
import { MissingKey, readContextTokens, readKey, readUrl } from './settings.ts';

/** Within the sandbox's scratch folder. */
const CODEX_HOME = 'box/home/.codex';
const LINK_LOGIN = 'ln -s "$PAIR_VERIFY_LOGIN/$LOGIN_NAME" ~/.codex/auth.json && ';
/** With --strict-config, a version that does not know one of our settings refuses to run. */
const RUN = 'exec "$PROGRAM" exec --json --strict-config --ignore-rules --skip-git-repo-check - <~/.codex/context >&3';

/** From npm, the program is a script that starts a binary of another package. Otherwise its helpers lie beside it. */
async function installOf(program: string): Promise<string[]> {
  const packages = /^.*?\/node_modules(?=\/)/.exec(program)?.[0];
  if (packages) return [packages];
  const dir = path.dirname(program);
  const helpers = (await fs.readdir(dir)).filter((name) => name.startsWith('codex-'));
  return [program, ...helpers.map((name) => path.join(dir, name))];
}

/** Codex as a judge. Its own read-only mode shows the whole machine, so it runs in our sandbox, with a new home. */
export async function openCodexCli(model: string | undefined, env: NodeJS.ProcessEnv): Promise<Engine> {
  const name = model ? `codex-cli:${model}` : 'codex-cli';
  const program = findProgram('codex', '@openai/codex', env);
  const url = readUrl(env, 'OPENAI_BASE_URL');
  const key = readKey(env, 'CODEX_API_KEY', name) ?? readKey(env, 'OPENAI_API_KEY', name);
  const loginFile = key ? undefined : loginFileOf(env.CODEX_HOME, env.HOME, '.codex/auth.json');
  if (!key && !loginFile) throw new MissingKey(`${name} has no login. Set OPENAI_API_KEY, or run: codex login`);

  const login = loginFile ? path.parse(await fs.realpath(loginFile)) : undefined;
  const task: Omit<Task, 'timeoutMs'> = {
    command: login ? LINK_LOGIN + RUN : RUN,
    env: {
      PROGRAM: program,
      // No setting removes the tool apply_patch. With no place to run in, it refuses every call.
      CODEX_EXEC_SERVER_URL: 'none',
      ...networkVariables(env),
      ...(login && { LOGIN_NAME: login.base }),
      ...(key && { CODEX_API_KEY: key }),
    },
    // Renewing a copy would log the operator out. Codex saves by renaming, which needs the file's whole folder.
    mounts: login ? { login: { dir: login.dir, writable: true } } : {},
    network: true,
  };

  async function run(question: Question, { instructions, server, dir, scratch, limits }: Setting): Promise<Outcome> {
    const sandbox = await openBubblewrap({ toolCaches: await installOf(program), hidden: [] }, scratch.make);
    const home = path.join(dir, CODEX_HOME);
    await fs.mkdir(home, { recursive: true });
    await fs.writeFile(path.join(home, 'config.toml'), codexConfig(instructions, server, model, url));
    await fs.writeFile(path.join(home, 'context'), question.context);
    return sandbox.run({ ...task, ...limits }, { layers: [], scratch: dir });
  }

  const cli: Cli = {
    name,
    keys: key ? [key] : [],
    loginFile,
    remedy: 'Run again. If it lasts, check the login or OPENAI_API_KEY, and the version of codex.',
    follow: (question, dir) => followCodex(question, path.join(dir, CODEX_HOME)),
    run,
  };
  return {
    name,
    model: model ? lookUp('openai', { model, url: '' }).model : name,
    contextTokens: readContextTokens(env) ?? 250_000,
    ask: (question) => converse(cli, question),
  };
}
