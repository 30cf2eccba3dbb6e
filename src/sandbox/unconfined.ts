import fs from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { mountVariable, type Sandbox } from './sandbox.ts';
import { supervise } from './supervise.ts';

const RUN = 'cd box/repo && exec /bin/sh ../../command';

/** For `--no-sandbox`: still a throwaway copy, but with the user's own environment, files and network. */
export const unconfined: Sandbox = {
  isolated: false,
  async run(task, { layers, scratch }) {
    const box = path.join(scratch, 'box');
    await fs.mkdir(path.join(box, 'repo'), { recursive: true });
    for (const layer of layers) await execa('cp', ['-RPpf', `${layer}/.`, box]);
    await fs.writeFile(path.join(scratch, 'command'), task.command);
    const mounts = Object.entries(task.mounts ?? {}).map(([name, { dir }]) => [mountVariable(name), dir]);
    const env = { ...process.env, ...task.env, ...Object.fromEntries(mounts) };
    return { ...(await supervise(['/bin/sh', '-c', RUN], scratch, env, task)), layers: [box] };
  },
};
