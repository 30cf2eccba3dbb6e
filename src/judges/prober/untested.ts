import type { Context } from '../../context.ts';
import { coverageOf } from './coverage.ts';
import type { Mark } from './instrument.ts';

/** The changed statements of JavaScript and TypeScript that no test runs. */
export async function untestedMarks(context: Context): Promise<Mark[]> {
  const { marks, reached } = await coverageOf(context);
  return marks.filter((_, id) => !reached.has(id));
}
