import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import type { Scenario } from './driver.ts';

const VERSIONS = { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.4' };
const INSTALL = path.join(os.tmpdir(), `pair-verify-clis-${os.userInfo().uid}-${Object.values(VERSIONS).join('-')}`);
/** A new network namespace, whose loopback bubblewrap brings up. */
const OFFLINE = '--unshare-user --unshare-net --dev-bind / / --die-with-parent'.split(' ');

export const KEY = 'sk-dummy-0123456789';

function newFolder(): string {
  return fs.mkdtempSync(path.join(process.env.PAIR_VERIFY_TEST_ROOT as string, 'cli-'));
}

/** The tests never use a CLI that the machine already has. */
async function install(): Promise<void> {
  if (fs.existsSync(INSTALL)) return;
  const dir = fs.mkdtempSync(`${INSTALL}-`);
  const packages = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
  await execa('npm', ['install', '--prefix', dir, '--ignore-scripts', '--no-audit', '--no-fund', ...packages]);
  const placeBinary = path.join(dir, 'node_modules/@anthropic-ai/claude-code/install.cjs');
  await execa('bwrap', [...OFFLINE, '--clearenv', '--setenv', 'HOME', newFolder(), process.execPath, placeBinary]);
  fs.symlinkSync(process.execPath, path.join(dir, 'node_modules/.bin/node'));
  // Another run of the tests may have been quicker.
  await fs.promises.rename(dir, INSTALL).catch(() => fs.rmSync(dir, { recursive: true }));
}

/** Gives a function that asks a real CLI one question, with a scripted model behind it and no other network. */
export async function openModelClis() {
  const driver = path.join(newFolder(), 'driver.mjs');
  await install();
  await build({
    entryPoints: [fileURLToPath(new URL('driver.ts', import.meta.url))],
    outfile: driver,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: { js: "import{createRequire as from}from'node:module';const require=from(import.meta.url);" },
  });
  /** `home` holds files for the operator's home folder, where `$HOME` in a text or the context stands for that folder. */
  return async (scenario: Partial<Scenario>, home: Record<string, string> = {}) => {
    const HOME = newFolder();
    for (const [name, text] of Object.entries(home)) {
      fs.mkdirSync(path.dirname(path.join(HOME, name)), { recursive: true });
      fs.writeFileSync(path.join(HOME, name), text.replaceAll('$HOME', HOME));
    }
    const login = scenario.env ?? { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };
    const env = { PATH: path.join(INSTALL, 'node_modules/.bin'), HOME, ...login };
    const { stdout } = await execa('bwrap', [...OFFLINE, process.execPath, driver], {
      input: JSON.stringify({ ...scenario, env }).replaceAll('$HOME', HOME),
      cwd: HOME,
      // The driver itself needs bubblewrap and a shell's programs. The engine searches only the PATH above.
      env: { PATH: '/usr/bin:/bin', HOME, TMPDIR: newFolder() },
      extendEnv: false,
      timeout: 120_000,
    });
    return { ...JSON.parse(stdout), home: HOME };
  };
}
