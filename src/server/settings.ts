import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { WrongCall } from '../errors.ts';

const whole = (least: number, most: number): z.ZodCoercedNumber => z.coerce.number().int().min(least).max(most);
const dollars = z.coerce.number().positive();
const words = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
const DAY_SECONDS = 86_400;
const MOST_MB = 2 ** 24;

/** The App's variables. docs/app.md explains each. */
export const settingsSchema = z.object({
  APP_ID: z.string().pipe(z.coerce.number<string>().int().positive()),
  WEBHOOK_SECRET: z.string().optional(),
  ALLOWED_ACCOUNTS: words.default([]),
  HOST: z.string().default('localhost'),
  PORT: whole(0, 65_535).default(3000),
  WORKER_PORT: whole(0, 65_535).optional(),
  GHE_HOST: z.string().optional(),
  GHE_PROTOCOL: z.enum(['https', 'http']).default('https'),
  LOG_LEVEL: z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal']).default('info'),
  DATA_DIR: z
    .string()
    .transform((dir) => path.resolve(dir))
    .prefault('data'),
  DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/ }).optional(),
  WORKERS: whole(0, 256).default(2),
  RECONCILE_SECONDS: whole(1, DAY_SECONDS).default(600),
  // The least that pg-boss takes.
  JOB_HEARTBEAT_SECONDS: whole(10, 3600).default(60),
  DRAIN_SECONDS: whole(0, DAY_SECONDS).default(25),
  RETENTION_DAYS: whole(1, 365).default(7),
  CACHE_MB: whole(1, MOST_MB).default(4096),
  JOB_SECONDS: whole(1, DAY_SECONDS / 2).default(3600),
  COMMAND_SECONDS: whole(1, DAY_SECONDS / 2).default(1200),
  MEMORY_MB: whole(256, MOST_MB).default(4096),
  PROCESSES: whole(16, 1_000_000).default(1024),
  DISK_MB: whole(1, MOST_MB).default(8192),
  REGISTRIES: words.pipe(z.array(z.url({ protocol: /^https?$/ }))).default([]),
  ALLOW_POLICY_NETWORK: z.stringbool().default(false),
  PRIMARY_ENGINE: z.string().optional(),
  PAIR_ENGINE: z.string().optional(),
  RUN_COST_USD: dollars.default(2),
  DAILY_COST_USD: dollars.default(20),
});

export type Settings = z.infer<typeof settingsSchema>;

/** An empty variable counts as unset. No message repeats a value, since some are secrets. */
export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const given = Object.entries(env).filter(([, value]) => value?.trim());
  const trimmed = given.map(([name, value]) => [name, name === 'WEBHOOK_SECRET' ? value : value?.trim()]);
  const { data, error } = settingsSchema.safeParse(Object.fromEntries(trimmed));
  if (error) throw new WrongCall(error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'));
  if (data.RUN_COST_USD > data.DAILY_COST_USD) {
    throw new WrongCall('RUN_COST_USD is above DAILY_COST_USD, so no run could ever use a model.');
  }
  return data;
}

export function serves({ ALLOWED_ACCOUNTS }: Settings, account: string): boolean {
  return ALLOWED_ACCOUNTS.some((allowed) => allowed === '*' || allowed.toLowerCase() === account.toLowerCase());
}

export function githubUrls({ GHE_HOST, GHE_PROTOCOL }: Settings): { web: string; api: string } {
  if (!GHE_HOST) return { web: 'https://github.com', api: 'https://api.github.com' };
  const web = `${GHE_PROTOCOL}://${GHE_HOST}`;
  return { web, api: `${web}/api/v3` };
}

export type Role = 'server' | 'worker';

/** The system's folders, which the sandbox shows to every job, less those that it masks. */
const SHOWN_TO_JOBS = /^\/(usr(?!(\/local)?\/(src|etc)\/)|s?bin|lib(32|64)?|nix\/store)\//;

/** Refuses a set-up that could not work, or that would show the App's data to the code that it runs. */
export function refuseUnsafe(role: Role, settings: Settings, secretFiles: string[]): void {
  if (role === 'worker' && !settings.DATABASE_URL) {
    throw new WrongCall('A worker needs DATABASE_URL: the embedded queue serves one process only.');
  }
  if (role === 'server' && !settings.WEBHOOK_SECRET) {
    throw new WrongCall('WEBHOOK_SECRET is not set. Without it, anyone could send deliveries.');
  }
  if (settings.WORKERS === 0 && !settings.DATABASE_URL) {
    throw new WrongCall('With WORKERS=0 and no DATABASE_URL, nothing would ever run.');
  }
  const places = [settings.DATA_DIR, ...secretFiles].map((place) => (existsSync(place) ? realpathSync(place) : place));
  const shown = places.find((place) => SHOWN_TO_JOBS.test(place));
  if (shown) throw new WrongCall(`Code in the sandbox could read ${shown}. Move it, such as to /var/lib/pair-verify.`);
}
