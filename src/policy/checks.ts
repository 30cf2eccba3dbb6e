import * as z from 'zod';
import { filePath, list, seconds, text } from './values.ts';

const MAX_ENTRIES = 200;
const TOO_MANY = `expected at most ${MAX_ENTRIES} entries`;
const fewEnough = (entries: unknown[]): boolean => entries.length <= MAX_ENTRIES;

/** YAML reads `200` and `true` as other types, and the user means the text. */
const literal = z.union([z.string(), z.number().transform(String), z.boolean().transform(String)]);
const exitCode = z.number().int().min(0).max(255);
const innerPath = filePath.refine(
  (path) => !path.includes('\0') && path.split('/').every((part) => !['', '.', '..'].includes(part)),
  'expected a path inside the repository',
);

const requestLine = text.regex(/^([A-Za-z]{1,20} +)?\/\S*$/, 'expected a method and a path, such as "GET /health"');
const requestFields = {
  headers: z.record(z.string().regex(/^[\w-]+$/), literal).optional(),
  body: z
    .union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())])
    .optional()
    .describe('Text is sent as it is, and a map or a list as JSON'),
};
const request = z.strictObject({ request: requestLine, ...requestFields });

/** Refuses an entry that is of no kind, of two kinds, or has a key that its kind would ignore. */
function oneKind(kinds: Record<string, string[]>): (entry: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (entry, context) => {
    const given = (key: string): boolean => entry[key] !== undefined;
    const [kind, second] = Object.keys(kinds).filter(given);
    if (!kind || second) {
      context.addIssue({ code: 'custom', message: `expected exactly one of: ${Object.keys(kinds).join(', ')}` });
      return;
    }
    const keys = Object.values(kinds).flat();
    const stray = keys.find((key) => given(key) && !kinds[kind]?.includes(key));
    if (stray) context.addIssue({ code: 'custom', path: [stray], message: `it has no meaning beside "${kind}"` });
  };
}

const commandFields = {
  run: text.optional().describe('A shell command, run from the root'),
  exit: exitCode.optional().describe('The expected exit code. Default: 0'),
  output: list(literal).unwrap().optional().describe('Plain text that the output must contain'),
};

const step = z
  .strictObject({
    request: requestLine.optional(),
    ...requestFields,
    status: z.number().int().min(100).max(599).optional().describe('Default: any from 200 to 299'),
    ...commandFields,
    restart: text
      .toUpperCase()
      .pipe(z.enum(['SIGKILL', 'SIGTERM']))
      .optional()
      .describe('SIGKILL or SIGTERM: ends the app with it, and starts it again on the same data'),
  })
  .superRefine(oneKind({ request: ['headers', 'body', 'status', 'output'], run: ['exit', 'output'], restart: [] }));

const RUNNING = ['fromBase', 'files', 'timeout'];

export const namedCheck = z
  .strictObject({
    name: text.max(200),
    ...commandFields,
    steps: z.array(step).min(1).max(MAX_ENTRIES).optional().describe('Run in order against a fresh app'),
    criterion: text.optional().describe('In plain words, for a model to judge'),
    fromBase: list(text).unwrap().optional().describe("Paths that are taken from the base's tip"),
    files: z.record(innerPath, z.string()).optional().describe('Laid over the head, by path'),
    timeout: seconds.optional().describe('Seconds for each command or request. Default: 300'),
  })
  .superRefine(oneKind({ run: ['exit', 'output', ...RUNNING], steps: RUNNING, criterion: [] }));

/** A list of checks whose names differ. */
export function checkList<Check extends z.ZodType<{ name: string }>>(check: Check): z.ZodType<z.output<Check>[]> {
  return list(check)
    .refine(fewEnough, TOO_MANY)
    .superRefine((checks, context) => {
      const twin = checks.findIndex(({ name }, n) => checks.findIndex((other) => other.name === name) < n);
      if (twin >= 0) context.addIssue({ code: 'custom', path: [twin, 'name'], message: 'another check has this name' });
    });
}

export const appSettings = z.strictObject({
  start: text.describe('A shell command that serves on $PORT'),
  install: text.optional().describe('Run once after the install and the build, with network'),
  port: z.number().int().min(1).max(65_535).optional().describe('For an app that ignores $PORT'),
  ready: text
    .regex(/^\/\S*$/, 'expected a path, such as /health')
    .optional()
    .describe('A path that answers with 2xx once the app is ready. Default: the port is open'),
  timeout: seconds.default(60).describe('Seconds to start, and to end after SIGTERM'),
  requests: list(z.union([request, requestLine.transform((line): Request => ({ request: line }))]))
    .refine(fewEnough, TOO_MANY)
    .describe('Sent in order to the base and the head, whose answers are compared'),
});

export type Request = z.output<typeof request>;
export type Step = z.output<typeof step>;
export type NamedCheck = z.output<typeof namedCheck>;
export type AppSettings = z.output<typeof appSettings>;

/** The keys of the policy that hold named checks and the running app. */
export const checkFields = {
  checks: checkList(namedCheck),
  app: z
    .union([appSettings, z.literal(false)])
    .optional()
    .describe('How to start the app. Default: from preview.json. `false` turns that off'),
};
