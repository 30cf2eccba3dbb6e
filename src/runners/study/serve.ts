import type { Socket } from 'node:net';

/**
 * Answers the mutation driver on file descriptor 3. Each line names a test file to run, and the reply says whether
 * that went without an error outside its tests. It never returns.
 */
export async function serve(run: (file: string) => Promise<boolean>): Promise<never> {
  const channel: Socket = new (require('node:net').Socket)({ fd: 3 });
  for await (const line of require('node:readline').createInterface({ input: channel })) {
    channel.write(`${await run(JSON.parse(line)).catch(() => false)}\n`);
  }
  process.exit(0);
}
