import * as z from 'zod';
import { MODES } from '../report/schema.ts';
import { checkFields } from './checks.ts';
import { ruleFields } from './rules.ts';
import { filePath, list, seconds, text } from './values.ts';

const commandSettings = z.strictObject({
  run: text.optional().describe('A shell command, run from the root. Default: detected'),
  timeout: seconds.default(900).describe('Seconds'),
  junit: list(text).describe('JUnit XML files that the command writes'),
});

const command = z
  .union([commandSettings, text.transform((run) => commandSettings.parse({ run })), z.literal(false)])
  .prefault({});

const SENSITIVE = ['*auth*', '*secur*', '*crypt*', '*permission*', '*payment*', '*billing*', '*migrat*', '.github/'];

/** The one place that holds every key of the policy file and its default. */
export const policySchema = z.strictObject({
  commands: z
    .strictObject({ install: command, build: command, typecheck: command, lint: command, test: command })
    .prefault({})
    .describe('Detected from the base unless given. `false` turns one off'),
  sandbox: z
    .strictObject({
      network: z.boolean().default(false).describe('Let the commands reach the network'),
      setup: text.optional().describe('Starts fresh services before each test run, in the same shell'),
      env: list(z.string().regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable')).describe(
        'Variables to pass in, if the operator also lists them',
      ),
    })
    .prefault({}),
  pair: z
    .strictObject({
      mode: z.enum(MODES).default('gated'),
      always: z.boolean().default(false).describe('Treat every change to code as risky'),
      sensitive: list(text, SENSITIVE).describe('Paths whose change is a risk'),
      large: z.number().int().positive().default(400).describe('Changed lines of code from which a change is a risk'),
    })
    .prefault({}),
  prober: z
    .strictObject({
      probes: z
        .number()
        .int()
        .positive()
        .optional()
        .describe('Calls that the search may make. Default: sized to the change'),
      mutate: z.boolean().default(true).describe('Mutate the changed lines, and see whether the tests notice'),
      seconds: seconds.default(60).describe('Seconds after which mutation stops'),
    })
    .prefault({}),
  models: z
    .strictObject({
      onFailure: z.enum(['block', 'built-in']).default('block').describe('What a model judge that fails leads to'),
      bindAgreed: z
        .boolean()
        .default(false)
        .describe('Bind a severe finding that both models reached, though not reproduced'),
      drafts: z.boolean().default(false).describe('Let models judge draft pull requests unasked'),
      timeout: z.number().positive().max(3600).default(600).describe('Seconds for one conversation, with its retries'),
    })
    .prefault({}),
  tests: z
    .strictObject({
      requireRetirement: z.boolean().default(false).describe('Every removed test must be retired by name'),
    })
    .prefault({}),
  trial: z.boolean().default(false).describe('On GitHub, report everything and always pass'),
  requireApproval: z
    .boolean()
    .default(false)
    .describe('On GitHub, another writer must approve what the author excuses'),
  ...ruleFields,
  ...checkFields,
  specs: list(text).describe('Files of the base that join the contract'),
  report: filePath.optional().describe("The author's report, which joins the contract"),
});

export type Policy = z.output<typeof policySchema>;
