import type { Report } from '../report/schema.ts';
import type { Sql } from './database.ts';

/** Money that is set aside before a run, so that runs at the same time cannot pass the cap together. */
export interface Reservation {
  installation: number;
  /** In UTC, as 2027-01-31. */
  day: string;
  usd: number;
}

/** False where the day's cap leaves no room for it. */
export async function reserve(sql: Sql, { installation, day, usd }: Reservation, cap: number): Promise<boolean> {
  if (usd > cap) return false;
  const rows = await sql(
    `INSERT INTO pair_verify.spending AS spent VALUES ($1, $2::text::date, $3)
     ON CONFLICT (installation, day) DO UPDATE SET usd = spent.usd + $3 WHERE spent.usd + $3 <= $4
     RETURNING 1`,
    [installation, day, usd, cap],
  );
  return rows.length > 0;
}

/** Replaces the reservation by what was spent. A run that never gets here stays charged in full. */
export async function settle(sql: Sql, { installation, day, usd }: Reservation, spent: number): Promise<void> {
  await sql('UPDATE pair_verify.spending SET usd = usd - $3 + $4 WHERE installation = $1 AND day = $2::text::date', [
    installation,
    day,
    usd,
    spent,
  ]);
}

/** Where the report does not tell, the run is taken to have spent all that it could. */
export function costOf({ reused, mode, judges }: Pick<Report, 'reused' | 'mode' | 'judges'>, runCap: number): number {
  if (reused) return 0;
  if (mode === 'compare') return 2 * runCap;
  if (judges.some(({ costUsd }) => costUsd === null)) return runCap;
  return judges.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0);
}

export async function forgetSpending(sql: Sql, days: number): Promise<void> {
  await sql('DELETE FROM pair_verify.spending WHERE day < current_date - $1::integer', [days]);
}
