import fs from 'node:fs/promises';
import path from 'node:path';
import { WrongCall } from '../../errors.ts';
import { distDir } from '../../product.ts';
import type { Sandbox } from '../sandbox.ts';
import { type Target, targetOf } from './address-rule.ts';
import { openProxy } from './proxy.ts';
import { PROXY_URL, REFUSAL } from './proxy-address.ts';

const START_BRIDGE = `{ NODE_OPTIONS= node "$PAIR_VERIFY_BRIDGE/bridge.cjs" 2>/dev/null 3<&- & } | read -r _ ||
  { echo "Pair Verify's proxy did not start." >&2; exit 125; }`;
const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];
const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

function registryTarget(url: string): Target {
  const target = targetOf(url);
  if (!target) throw new WrongCall('Each registry that installs may reach must be an http or https URL.');
  return target;
}

/** A task that asks for network keeps its own empty one, and gets our proxy as the only way out. */
export function publicOnly(sandbox: Sandbox, registryUrls: string[]): Sandbox {
  const registries = registryUrls.map(registryTarget);
  // Tests talk to their own servers directly.
  const direct = LOOPBACK.filter((name) => !registries.some(({ host }) => host === name)).join(',');
  const proxies = Object.fromEntries(PROXY_VARIABLES.map((name) => [name, PROXY_URL]));
  return {
    isolated: sandbox.isolated,
    async run(task, disk) {
      if (!task.network) return sandbox.run(task, disk);
      const dir = path.join(disk.scratch, 'proxy');
      await fs.mkdir(dir);
      const proxy = await openProxy(dir, registries);
      try {
        const outcome = await sandbox.run(
          {
            ...task,
            network: false,
            command: `${START_BRIDGE}\n${task.command}`,
            env: { NO_PROXY: direct, no_proxy: direct, NODE_USE_ENV_PROXY: '1', ...task.env, ...proxies },
            mounts: { ...task.mounts, proxy: { dir }, bridge: { dir: path.join(distDir(), 'inside') } },
          },
          disk,
        );
        // After a timeout, the output's last line is kept for the limit that was passed.
        const refused = outcome.exitCode ? [...proxy.refused] : [];
        return { ...outcome, output: outcome.output + refused.map((target) => `\n${REFUSAL} ${target}`).join('') };
      } finally {
        await proxy.close();
      }
    },
  };
}
