import { messageOf, WrongCall } from './errors.ts';

/** Each role loads only its own code: a job never needs Probot or the database. */
async function start(role: string | undefined): Promise<void> {
  if (role === 'job') return (await import('./server/job.ts')).awaitJob();
  if (role === undefined || role === 'worker') return (await import('./server/serve.ts')).serve(role ?? 'server');
  throw new WrongCall(`Unknown argument "${role}". Give none to start the App, or "worker" to only work on its queue.`);
}

await start(process.argv[2]).catch((error: unknown) => {
  console.error(error instanceof WrongCall ? messageOf(error) : error);
  process.exit(2);
});
