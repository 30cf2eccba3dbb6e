import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { openBubblewrap } from '../../src/sandbox/bubblewrap.ts';
import type { Task } from '../../src/sandbox/sandbox.ts';
import { tempDir, writeFiles } from '../support/repository.ts';

const isRunning = (marker: string) => execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }).includes(marker);

describe.each([
  ['an overlay', false],
  ['a copy', true],
])('the sandbox, on %s,', (_, copy) => {
  const layer = tempDir();
  writeFiles(layer, { 'repo/kept.txt': 'original' });

  async function run(command: string, task: Partial<Task> = {}, toolCaches: string[] = []) {
    const sandbox = await openBubblewrap({ toolCaches, hidden: [], copy }, async () => tempDir());
    return sandbox.run({ command, timeoutMs: 60_000, ...task }, { layers: [layer], scratch: tempDir() });
  }

  test('shows no outside variable, in its own environment or in /proc', async () => {
    process.env.DUMMY_SECRET = 'dummy-value';
    const { output } = await run('env; cat /proc/*/environ /proc/*/cmdline', { env: { GIVEN: "it's given" } });
    expect(output).toContain("GIVEN=it's given");
    expect(output).not.toContain('dummy-value');
  });

  test('shows no outside file and an empty home', async () => {
    const outside = path.join(tempDir(), 'dummy.txt');
    fs.writeFileSync(outside, 'dummy-value');
    const { output } = await run(`cat ${outside}; echo "home: $(ls -A ~)."; test -e /etc/shadow || echo no shadow`);
    expect(output).toMatch(/No such file.*\nhome: \.\nno shadow/);
  });

  test('shows a named tool cache, read-only', async () => {
    const tools = tempDir();
    writeFiles(tools, { 'tool.txt': 'usable' });
    const { output } = await run(`cat ${tools}/tool.txt; touch ${tools}/new`, {}, [tools]);
    expect(output).toMatch(/usable.*Read-only/);
  });

  test('shows no outside process', async () => {
    const outside = execa('sleep', ['61.25'], { reject: false });
    const { output } = await run('cat /proc/[0-9]*/cmdline');
    outside.kill();
    expect(output).toContain('command.sh');
    expect(output).not.toContain('61.25');
  });

  test('reaches an outside listener only when given network', async () => {
    const server = net.createServer((socket) => socket.end('reached')).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as net.AddressInfo;
    const command = `node -e "net.connect(${port}, '127.0.0.1').on('error', (e) => console.log(e.code)).pipe(process.stdout)"`;
    const [closed, open] = [await run(command), await run(command, { network: true })];
    server.close();
    expect([closed.output.trim(), open.output]).toEqual(['ECONNREFUSED', 'reached']);
  });

  test('writes only to a throwaway copy', async () => {
    const { output } = await run(
      'echo changed >kept.txt; cat kept.txt; touch /usr/new; test -w /proc/sys/kernel/panic || echo sealed',
    );
    expect(output).toMatch(/changed\n.*Read-only.*\nsealed/);
    expect(fs.readFileSync(path.join(layer, 'repo/kept.txt'), 'utf8')).toBe('original');
  });

  test('is gone with its children after a timeout', async () => {
    const marker = `sleep 7${process.pid}`;
    const outcome = await run(`setsid ${marker} & echo started; ${marker}`, { timeoutMs: 3000 });
    expect(outcome).toMatchObject({ timedOut: true, exitCode: undefined, output: 'started\n' });
    expect(isRunning(marker)).toBe(false);
  });

  test('leaves no daemon behind a command that ended', async () => {
    const marker = `sleep 8${process.pid}`;
    expect((await run(`setsid ${marker} & exit 3`)).exitCode).toBe(3);
    expect(isRunning(marker)).toBe(false);
  });

  test('rejects when it is cancelled', async () => {
    await expect(run('sleep 60', { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test('caps output, and keeps both of its ends', async () => {
    const { output } = await run('echo first; yes | head -c 100000000; echo last >/dev/stderr');
    expect(output.length).toBeLessThan(13 * 2 ** 20);
    expect(output).toMatch(/^first\n.*bytes left out.*last\n$/s);
  });

  test('talks over file descriptor 3', async () => {
    const heard: string[] = [];
    const connect: Task['connect'] = (channel) => channel.on('data', (data) => heard.push(`${data}`)).write('ping\n');
    await run('read word <&3; echo "$word pong" >&3', { connect });
    expect(heard.join('')).toBe('ping pong\n');
  });

  test('runs as a user who is not root, with none of the real home', async () => {
    const { output } = await run(`id -un; ls ${os.homedir()}/.npmrc ${os.homedir()}/.ssh 2>/dev/null`);
    expect(output).toBe('runner\n');
  });
});
