import { type DestinationStream, type Logger, pino } from 'pino';
import { messageOf } from '../errors.ts';
import { statusOf } from '../github/client.ts';

/** Errors of webhooks and requests carry their whole payload, which is private or, if unsigned, anyone's. */
function briefly(error: unknown): object {
  return { message: messageOf(error), status: statusOf(error), stack: (error as Error | undefined)?.stack };
}

/** JSON lines, by default on standard output. */
export function openLog(level: string, destination?: DestinationStream): Logger {
  return pino({ level, serializers: { err: briefly } }, destination);
}
