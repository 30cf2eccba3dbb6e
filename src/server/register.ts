import { existsSync } from 'node:fs';
import { run } from 'probot';
import { WrongCall } from '../errors.ts';

/** Serves Probot's page that registers the App from app.yml and writes its credentials to `.env`. */
export async function register(): Promise<void> {
  if (!existsSync('app.yml') || process.env.NODE_ENV === 'production') {
    throw new WrongCall(
      'APP_ID is not set. To register an App, start in the folder that holds app.yml, without NODE_ENV=production.',
    );
  }
  // Probot would otherwise download a client for smee.io and route the webhooks through that site.
  process.env.NO_SMEE_SETUP = 'true';
  process.umask(0o077);
  await run(() => {});
}
