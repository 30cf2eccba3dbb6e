import type { Lack } from '../gates/commands/lack.ts';
import type { AppSettings, Request, Step } from '../policy/checks.ts';
import type { Witness } from '../report/schema.ts';

export type Launch = Pick<AppSettings, 'start' | 'port' | 'ready' | 'timeout'>;

/** What the driver does inside one sandbox, in this order. */
export interface Plan {
  app?: Launch;
  steps?: Step[];
  /** Sent only to record their answers. */
  requests?: Request[];
  /** A command whose output and exit code become the driver's own. */
  handOver?: string;
  /** Seconds for each command or request. */
  timeout: number;
}

export interface Answer {
  /** Zero where no answer came. */
  status: number;
  type: string;
  location: string;
  body: string;
}

export interface Failure {
  /** Completes "The check failed: …". */
  message: string;
  output: string;
  lack?: Lack;
  /** A slow machine may be to blame, so the result is not kept. */
  timedOut?: boolean;
}

export interface Result {
  failure?: Failure;
  answers: Answer[];
}

export const RESULT_FILE = 'driver.json';
const PLAN_FILE = '.pair-verify-plan.json';
/** For the policy's services, and for the driver itself. */
const SPARE_SECONDS = 60;
const MAX_SECONDS = 86_400;

export function launchOf({ start, port, ready, timeout }: Launch): Launch {
  return { start, port, ready, timeout };
}

/** The files and the command that carry out a plan. The driver keeps its own time, so this limit is a backstop. */
export function witnessOf(plan: Plan, files: Record<string, string> = {}): Witness {
  const { app, steps = [], requests = [], handOver, timeout } = plan;
  const waits = 1 + 2 * steps.filter(({ restart }) => restart).length;
  const work = handOver ? timeout : SPARE_SECONDS + timeout * (steps.length + requests.length);
  return {
    files: { ...files, [PLAN_FILE]: JSON.stringify(plan, null, 2) },
    command: `node "$PAIR_VERIFY_INSIDE/driver.cjs" ${PLAN_FILE}`,
    timeout: Math.min(MAX_SECONDS, work + waits * (app?.timeout ?? 0)),
    app: app && true,
  };
}
