import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Sql } from './database.ts';

export interface Metrics {
  registry: Registry;
  deliveries: Counter<'result'>;
  runs: Counter<'outcome'>;
  errors: Counter<'during'>;
  modelCost: Counter;
  runSeconds: Histogram;
}

/** No label names an account or a repository. */
export function openMetrics(sql: Sql): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const counter = <Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> =>
    new Counter({ name: `pair_verify_${name}_total`, help, labelNames, registers });

  collectDefaultMetrics({ register: registry });
  new Gauge({
    name: 'pair_verify_jobs',
    help: 'Unfinished jobs of all processes',
    labelNames: ['queue', 'state'],
    registers,
    async collect() {
      const rows = await sql<{ name: string; state: string; count: number }>(
        `SELECT name, state::text, count(*)::integer FROM pgboss.job WHERE state < 'completed' GROUP BY name, state`,
      );
      for (const queue of ['deliveries', 'runs']) {
        for (const state of ['created', 'retry', 'active']) {
          this.set({ queue, state }, rows.find((row) => row.name === queue && row.state === state)?.count ?? 0);
        }
      }
    },
  });
  return {
    registry,
    deliveries: counter('deliveries', 'Signed deliveries', ['result']),
    runs: counter('runs', 'Runs that ended', ['outcome']),
    errors: counter('errors', 'Failures of the App itself', ['during']),
    modelCost: counter('model_cost_usd', 'What finished runs spent on models', []),
    runSeconds: new Histogram({
      name: 'pair_verify_run_seconds',
      help: 'The length of one attempt at a run',
      buckets: [1, 5, 15, 60, 180, 600, 1800, 3600],
      registers,
    }),
  };
}
