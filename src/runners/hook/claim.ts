import { kit, record } from './record.ts';

let claimed = false;

export function isClaimed(): boolean {
  return claimed;
}

function remove(name: string, part: string | undefined): void {
  const rest = part ? process.env[name]?.replaceAll(part, '').trim() : process.env[name];
  if (rest) process.env[name] = rest;
  else delete process.env[name];
}

/** Hides the hook from whatever this process starts, so that a run inside a test neither counts nor notices. */
export function hideHook(): void {
  claimed = true;
  // Tools such as nyc take NODE_OPTIONS apart and quote it their own way.
  remove(
    'NODE_OPTIONS',
    process.env.NODE_OPTIONS?.match(/--require[= ]("[^"]*test-hook\.cjs"|\S*test-hook\.cjs)/)?.[0],
  );
  remove('PYTEST_ADDOPTS', process.env.PAIR_VERIFY_PYTEST);
  remove('pnpm_config_script_shell', `${kit}/script-shell`);
  remove('PATH', `${kit}:`);
}

/** This process is the runner. */
export function claim(runner: string): void {
  if (!claimed) record({ type: 'runner', runner });
  hideHook();
}
