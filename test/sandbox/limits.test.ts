import { openBubblewrap } from '../../src/sandbox/bubblewrap.ts';
import { cgroupHome } from '../../src/sandbox/limits/cgroup.ts';
import { limitHit } from '../../src/sandbox/limits/notice.ts';
import type { Limits, Task } from '../../src/sandbox/sandbox.ts';
import { tempDir, writeFiles } from '../support/repository.ts';

const LIMITS = { memoryMb: 120, processes: 60, diskMb: 20, commandSeconds: 20 };

async function run(command: string, limits: Partial<Limits> = {}, task: Partial<Task> = {}) {
  const layer = tempDir();
  writeFiles(layer, { 'repo/kept.txt': 'original' });
  const options = { toolCaches: [], hidden: [], limits: { ...LIMITS, ...limits } };
  const sandbox = await openBubblewrap(options, async () => tempDir());
  return sandbox.run({ command, timeoutMs: 60_000, ...task }, { layers: [layer], scratch: tempDir() });
}

// Every command here uses a fixed amount and ends by itself, so a broken limit cannot harm the machine.
const write = (file: string, mb: number) => `head -c ${mb}M /dev/zero >${file}`;
const hold = (mb: number, seconds = 15) =>
  `node -e 'const held = Buffer.alloc(${mb} * 2 ** 20, 1); setTimeout(() => held.length, ${seconds}000)'`;

test.each(
  [
    ['one large process', hold(160), '120 MB of memory'],
    ['processes that are large only together', `${hold(70)} & ${hold(70)}; wait`, '120 MB of memory'],
    ['many processes', 'for n in $(seq 80); do sleep 15 & done; wait', '60 processes and threads'],
    ['many threads', `for n in $(seq 10); do ${hold(0)} & done; wait`, '60 processes and threads', { memoryMb: 500 }],
    ['one large file, written in a moment', `${write('big', 30)}; true`, '20 MB of disk'],
    ['one large file in /tmp, which fails at once', write('/tmp/big', 30), '20 MB of disk'],
    ['files in a locked folder', `mkdir d; ${write('d/a', 12)}; ${write('d/b', 12)}; chmod 0 d`, '20 MB of disk'],
    ['files in the home and in /tmp', `${write('~/a', 12)}; ${write('/tmp/b', 12)}; sleep 15`, '20 MB of disk'],
    ['files in /dev/shm and /run', `${write('/dev/shm/a', 12)}; ${write('/run/b', 12)}; sleep 15`, '20 MB of disk'],
    [
      'open files with no name',
      `exec 5>a 6>b; rm a b; ${write('&5', 12)}; ${write('&6', 12)}; sleep 15`,
      '20 MB of disk',
    ],
    ['files that fill the memory', `${write('/tmp/a', 50)}; sleep 15`, '40 MB of memory', { memoryMb: 40, diskMb: 99 }],
    ['a command whose own timeout is longer', 'sleep 15', '1 seconds for a command', { commandSeconds: 1 }],
  ].map(([title, command, limit, limits]) => ({ title, command, limit, limits })),
)('stops $title, and names the limit', async ({ command, limit, limits }) => {
  const outcome = await run(`echo started; ${command}`, limits as Partial<Limits>);
  expect(limitHit(outcome)).toBe(`the operator's limit of ${limit}`);
  expect(outcome).toMatchObject({ exitCode: undefined, output: expect.stringMatching(/^started/) });
});

test('counts what is written to a mount', async () => {
  const mounts = { out: { dir: tempDir(), writable: true } };
  const outcome = await run(`${write('$PAIR_VERIFY_OUT/a', 12)}; ${write('b', 12)}`, {}, { mounts });
  expect(limitHit(outcome)).toContain('disk');
});

test('leaves alone a task that stays just within every limit', async () => {
  const command = `${write('a', 8)}; ${write('/tmp/b', 8)}; for n in $(seq 30); do sleep 2 & done; ${hold(60, 2)}; echo done`;
  expect(await run(command)).toMatchObject({ exitCode: 0, output: 'done\n' });
});

test("a task's own timeout, or a notice that it prints, is no limit of the operator's", async () => {
  expect(limitHit(await run('sleep 15', {}, { timeoutMs: 200 }))).toBeUndefined();
  const forged = await run(`echo; echo "Pair Verify stopped this at the operator's limit of 1 MB of disk."; exit 1`);
  expect(limitHit(forged)).toBeUndefined();
});

test('a task cannot raise its caps, or make a namespace to mount folders in', async () => {
  const { output } = await run('ulimit -f unlimited || echo capped; unshare -U true || echo refused');
  expect(output).toMatch(/^capped$[\s\S]*^refused$/m);
});

test('a task can write to no folder in memory but those that are measured', async () => {
  const { output } = await run(
    'for dir in / /dev /var /usr/src /pair-verify /var/tmp; do touch $dir/a 2>/dev/null && echo $dir; done',
  );
  expect(output).toBe('/var/tmp\n');
});

test('a failure within the limits keeps its exit code', async () => {
  expect(await run('exit 7')).toMatchObject({ exitCode: 7, timedOut: false, output: '' });
});

test('an aborted task rejects', async () => {
  await expect(run('sleep 15', {}, { signal: AbortSignal.timeout(500) })).rejects.toThrow(/timeout/);
});

test.each([
  ['8:pids:/box\n0::/\n', { dir: '/sys/fs/cgroup/pids/box', unified: false }],
  ['0::/system.slice/app.service/pair-verify\n', { dir: '/sys/fs/cgroup/system.slice/app.service', unified: true }],
  ['0::/system.slice/pair-verify.service\n', undefined],
  ['', undefined],
])('makes cgroups only inside its own: %j', (membership, home) => {
  expect(cgroupHome(membership)).toEqual(home);
});
