import { setTimeout } from 'node:timers/promises';
import { statusOf } from './client.ts';

/** Spread into a request's parameters, it turns the retry plugin off for that request. */
export type Unretried = { request: { retries: 0 } };

const ATTEMPTS = 3;
const PAUSE_MS = 1000;

/**
 * For a request that must not take effect twice. GitHub can answer 502 after it has done the work, so a blind retry
 * would duplicate it. `findResult` looks for the work, and returns undefined if it is not there. A `write` that
 * looks for itself needs none.
 */
export async function writeOnce<Result>(
  write: (unretried: Unretried) => Promise<Result>,
  findResult?: () => Promise<Result | undefined>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write({ request: { retries: 0 } });
    } catch (error) {
      if ((statusOf(error) ?? 0) < 500) throw error;
      await setTimeout(PAUSE_MS * attempt);
      const result = await findResult?.();
      if (result !== undefined) return result;
      if (attempt === ATTEMPTS) throw error;
    }
  }
}
