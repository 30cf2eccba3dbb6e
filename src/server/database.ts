import fs from 'node:fs/promises';
import { type ConstructorOptions, PgBoss, type Queue } from 'pg-boss';
import { migrationScript } from './migrations.ts';
import type { Settings } from './settings.ts';

/** All that differs between the embedded database and a server. */
export interface Connection {
  options: ConstructorOptions;
  tidy?(): Promise<void>;
  close?(): Promise<void>;
}

export type Sql = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

export interface Database {
  boss: PgBoss;
  sql: Sql;
  tidy(): Promise<void>;
  close(): Promise<void>;
}

export const RUN_ATTEMPTS = 5;
/** Further attempts only report that the run is BLOCKED. */
const REPORTING_ATTEMPTS = 3;
/** What a run gets beyond JOB_SECONDS, to post its result. */
const POSTING_SECONDS = 900;

/** The policy `singleton` lets one job of a key be active at a time, among all workers. */
function queuesFor(settings: Settings): Queue[] {
  const common = {
    heartbeatSeconds: settings.JOB_HEARTBEAT_SECONDS,
    deleteAfterSeconds: settings.RETENTION_DAYS * 86_400,
    retryDelay: 1,
    retryBackoff: true,
    retryDelayMax: 600,
  };
  const expireInSeconds = settings.JOB_SECONDS + POSTING_SECONDS;
  const retryLimit = RUN_ATTEMPTS + REPORTING_ATTEMPTS - 1;
  return [
    { ...common, name: 'deliveries', policy: 'singleton', retryLimit: 20 },
    { ...common, name: 'runs', policy: 'singleton', retryLimit, retryDelayMax: 4, expireInSeconds },
    { ...common, name: 'reconcile', policy: 'exclusive', retryLimit: 1, expireInSeconds: 3600 },
  ];
}

async function connect({ DATABASE_URL, DATA_DIR }: Settings): Promise<Connection> {
  await fs.mkdir(DATA_DIR, { recursive: true, mode: 0o700 });
  if (DATABASE_URL) return { options: { connectionString: DATABASE_URL } };
  return (await import('./embedded.ts')).openEmbedded(DATA_DIR);
}

export async function openDatabase(settings: Settings, onError: (error: Error) => void): Promise<Database> {
  const connection = await connect(settings);
  const watchSeconds = Math.ceil(settings.JOB_HEARTBEAT_SECONDS / 4);
  const boss = new PgBoss({
    ...connection.options,
    schedule: false,
    superviseIntervalSeconds: watchSeconds,
    monitorIntervalSeconds: watchSeconds,
  });
  boss.on('error', onError);
  await boss.start();
  const sql: Sql = async (text, values) => (await boss.getDb().executeSql(text, values)).rows;
  await sql(migrationScript());

  for (const { name, policy, ...options } of queuesFor(settings)) {
    await boss.createQueue(name, { policy, ...options });
    await boss.updateQueue(name, options);
  }
  if (!settings.DATABASE_URL) {
    // We hold the lock, so whoever had these jobs is dead, and there is no heartbeat to wait for.
    const orphans = await sql<{ name: string; id: string }>(`SELECT name, id FROM pgboss.job WHERE state = 'active'`);
    for (const { name, id } of orphans) await boss.fail(name, id, { message: 'The App was killed.' });
  }
  return {
    boss,
    sql,
    tidy: async () => connection.tidy?.(),
    async close() {
      await boss.stop({ graceful: false });
      await connection.close?.();
    },
  };
}
