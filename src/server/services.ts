import type { Logger } from 'probot';
import type { Database } from './database.ts';
import type { GitHub } from './github.ts';
import type { Metrics } from './metrics.ts';
import type { Settings } from './settings.ts';

/** What every part of the App is given. */
export interface Services extends Database {
  settings: Settings;
  github: GitHub;
  log: Logger;
  metrics: Metrics;
}
