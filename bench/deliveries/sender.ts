// A thread of its own, so that the fake GitHub's work is no part of the times that it measures.
import { parentPort } from 'node:worker_threads';
import { deliver } from '../../test/support/fake-github/webhooks.ts';

parentPort?.on('message', async ({ turn, url, secret, delivery }) => {
  const start = performance.now();
  const status = await deliver(url, secret, delivery).catch(() => undefined);
  parentPort?.postMessage({ turn, status, ms: performance.now() - start });
});
