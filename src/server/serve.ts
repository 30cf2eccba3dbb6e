import { existsSync } from 'node:fs';
import path from 'node:path';
import { createProbot, type Probot } from 'probot';
import { openModels } from '../cli/models.ts';
import { messageOf, WrongCall } from '../errors.ts';
import { openDatabase } from './database.ts';
import { every } from './every.ts';
import { openGitHub } from './github.ts';
import { listen, statusRoutes, webhookRoutes } from './http.ts';
import { openLog } from './log.ts';
import { openMetrics } from './metrics.ts';
import { register } from './register.ts';
import { githubUrls, type Role, readSettings, refuseUnsafe, type Settings } from './settings.ts';
import { startWorkers } from './workers.ts';

async function openProbot(settings: Settings): Promise<Probot> {
  try {
    const overrides = { appId: settings.APP_ID, log: openLog(settings.LOG_LEVEL), baseUrl: githubUrls(settings).api };
    return await createProbot({ overrides }).ready();
  } catch (error) {
    throw new WrongCall(`Set PRIVATE_KEY or PRIVATE_KEY_PATH to the App's key in PEM form (${messageOf(error)}).`);
  }
}

/** Runs the App until it is told to stop. A worker takes no webhooks. */
export async function serve(role: Role): Promise<void> {
  const envFiles = [path.resolve('.env')].filter(existsSync);
  for (const file of envFiles) process.loadEnvFile(file);
  if (role === 'server' && !process.env.APP_ID) return register();

  const settings = readSettings(process.env);
  const keyFile = process.env.PRIVATE_KEY_PATH;
  refuseUnsafe(role, settings, keyFile ? [keyFile, ...envFiles] : envFiles);
  // A mistyped engine or a missing key should stop the start, and not every run.
  if (settings.WORKERS > 0)
    await openModels({ primary: settings.PRIMARY_ENGINE, pair: settings.PAIR_ENGINE }, process.env);
  const probot = await openProbot(settings);
  const { log } = probot;
  if (settings.ALLOWED_ACCOUNTS.length === 0) {
    log.warn('ALLOWED_ACCOUNTS is not set, so this App serves nobody. List the accounts to serve, or * for all.');
  }

  const complain = (err: unknown): void => log.error({ err }, 'The queue reported an error');
  const database = await openDatabase(settings, complain);
  const services = {
    ...database,
    settings,
    log,
    github: openGitHub(probot, settings),
    metrics: openMetrics(database.sql),
  };
  const port = role === 'server' ? settings.PORT : settings.WORKER_PORT;
  const routes = { ...statusRoutes(services), ...(role === 'server' ? await webhookRoutes(probot, services) : {}) };
  const stopAsked = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  const server = port === undefined ? undefined : await listen(services, port, routes);
  const drain = await startWorkers(services);
  const reconciles = role === 'server' && settings.ALLOWED_ACCOUNTS.length > 0;
  const stopAsking = reconciles
    ? every(settings.RECONCILE_SECONDS, () => database.boss.send('reconcile'), complain)
    : undefined;
  log.info({ role, workers: settings.WORKERS, queue: settings.DATABASE_URL ? 'postgres' : 'embedded' }, 'Started');

  await stopAsked;
  // Deliveries are still stored while jobs drain, since GitHub would not send them again.
  log.info('Draining');
  await stopAsking?.();
  await drain();
  server?.close();
  await database.close();
  process.exit(0);
}
