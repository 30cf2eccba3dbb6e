import * as z from 'zod';

/** In rising order. The last two fail the check. */
export const VERDICTS = ['PASS', 'PASS_WITH_ISSUES', 'NEEDS_WORK', 'BLOCKED'] as const;
export const MODES = ['solo', 'gated', 'pair', 'compare'] as const;

const verdict = z.enum(VERDICTS);
const source = z.enum(['gate', 'primary', 'pair']);
const milliseconds = z.number().nonnegative();

const witness = z
  .object({
    files: z.record(z.string(), z.string()).describe('Laid over the tree, by path from its root'),
    command: z.string().describe('Exits 0 where the behaviour is right, and fails an assertion where it is wrong'),
    timeout: z.number().positive().describe('Seconds after which the command counts as hanging'),
    app: z.boolean().optional().describe("The command starts the app, so the app's own install runs first"),
    generated: z
      .boolean()
      .optional()
      .describe('Written from calls that ran, so an error counts as a failed assertion, unless its module is gone'),
    fromBase: z
      .object({ commit: z.string().regex(/^[0-9a-f]{40,64}$/), paths: z.array(z.string()) })
      .optional()
      .describe('Paths that are first taken from this commit'),
    input: z.string().optional().describe('The call or request, for a reader'),
    base: z.string().optional().describe('What the base gave'),
    head: z.string().optional().describe('What the head gave'),
  })
  .describe('Files and a command that assert the right behaviour');

const decision = z.object({ by: z.string(), reason: z.string() });

const finding = z.object({
  id: z.string().describe('Stays the same across pushes and moved lines'),
  rule: z.string(),
  source,
  sources: z.array(source).describe('Every source that reported this fault'),
  severity: z.enum(['high', 'medium', 'low']),
  binding: z.boolean().describe('A reproduced fault, which makes the verdict NEEDS_WORK'),
  unverified: z.boolean().describe('A reason why the change could not be verified, which makes it BLOCKED'),
  path: z.string().describe('Empty when the finding is about no one file'),
  line: z.number().int().positive().nullable().describe('On the head'),
  message: z.string(),
  remedy: z.string().optional().describe('What to do. Lines after the first are a command or policy to paste'),
  output: z.string().optional().describe('An excerpt of what a command printed'),
  witness: witness.optional(),
  fix: z
    .object({ startLine: z.number().int().positive(), endLine: z.number().int().positive(), text: z.string() })
    .optional()
    .describe('A replacement for these lines of the head, with which the witness held'),
  dismissed: decision.optional().describe('A maintainer dismissed it, so it does not bind'),
});

/** A finding of an earlier push, with the digest of the contract under which it bound. */
export const knownWitnessSchema = z.object({ finding, contract: z.string() });

const check = z.object({
  id: z.string(),
  status: z.enum(['passed', 'failed', 'skipped', 'errored']),
  source,
  reason: z.string(),
  wallMs: milliseconds.optional(),
});

const disclosure = z.object({
  kind: z.enum(['declared-break', 'retired-test', 'changed-expectation', 'rules-edited']),
  path: z.string(),
  message: z.string(),
});

const judge = z.object({
  seat: z.enum(['primary', 'pair']),
  engine: z.string(),
  calls: z.number().int().describe('Conversations, with repairs and cross-examinations. Zero if it was never asked'),
  inputTokens: z.number(),
  cachedTokens: z.number().describe('The part of the input that the provider had cached'),
  outputTokens: z.number(),
  costUsd: z.number().nullable().describe('Null where the price is not known'),
  wallMs: milliseconds.describe('The time during which it had a conversation open'),
  dropped: z.number().int().describe('Findings that quoted code which is not at their place'),
});

const clause = z.object({
  text: z.string(),
  status: z.enum(['met', 'unmet', 'not checked']),
  evidence: z.string(),
});

const claim = z.object({
  text: z.string().describe("The author's words"),
  source: z.string().describe('`description`, or the path of the report file'),
  status: z.enum(['verified', 'contradicted', 'unchecked']),
  evidence: z.string().describe('What we found, or why we could not look'),
});

export const reportSchema = z.object({
  schemaVersion: z.literal(1),
  productVersion: z.string(),
  verdict,
  conclusion: z
    .object({ passes: z.boolean(), override: decision.optional(), trial: z.boolean().optional() })
    .describe('Whether a required check passes. It follows the verdict, but for an override or a trial'),
  mode: z.enum(MODES),
  frozen: z.object({
    base: z.string().describe('The merge base. Empty if the change could not be frozen'),
    head: z.string(),
    tip: z.string().describe('The tip of the base branch, which supplies the policy and the commands'),
    digest: z.string(),
    title: z.string(),
    contract: z.string().describe('A digest of the contract alone'),
    policy: z.enum(['defaults', 'base', 'repaired']).describe('Which copy of the policy applied'),
  }),
  files: z.array(
    z.object({
      path: z.string(),
      status: z.enum(['added', 'modified', 'deleted', 'renamed']),
      added: z.number().int(),
      removed: z.number().int(),
      diffLines: z
        .array(z.object({ from: z.number().int(), to: z.number().int() }))
        .optional()
        .describe('The lines of the head that each hunk shows, with three lines of context'),
    }),
  ),
  disclosures: z.array(disclosure).describe('What the author excuses or changes about the rules. Shown first'),
  checks: z.array(check),
  findings: z.array(finding).describe('Most important first'),
  resolved: z.array(z.string()).describe('The ids of earlier findings whose witnesses now hold'),
  notes: z.array(z.string()).describe('What was not fetched or examined'),
  judges: z.array(judge).describe('The models that the operator chose'),
  sameModel: z.boolean().describe('Both seats have the same model, so they are less independent'),
  clauses: z.array(clause).describe("The primary model's reading of the contract. It never binds by itself"),
  claims: z.array(claim).describe("The author's checkable claims"),
  solo: z.object({ verdict, wallMs: milliseconds }),
  pair: z.object({
    ran: z.boolean(),
    reasons: z.array(z.string()),
    skippedBecause: z.string().nullable(),
    verdict: verdict.nullable().describe('Of the gates and both judges together'),
    wallMs: milliseconds.nullable(),
  }),
  lift: z.object({
    lifted: z.boolean(),
    internal: z.boolean(),
    external: z.boolean().nullable().describe('Null unless the mode is compare'),
    recallOnly: z.boolean().describe('The pair added advice and nothing that binds'),
  }),
  wallRatio: z.number().nullable(),
  arms: z.enum(['shared', 'separate']),
  reused: z.boolean().describe('The result and its timings come from an earlier run on the same digest'),
});

export type Report = z.infer<typeof reportSchema>;
export type Finding = z.infer<typeof finding>;
export type KnownWitness = z.infer<typeof knownWitnessSchema>;
export type Check = z.infer<typeof check>;
export type Judge = z.infer<typeof judge>;
export type Clause = z.infer<typeof clause>;
export type Claim = z.infer<typeof claim>;
export type Disclosure = z.infer<typeof disclosure>;
export type Witness = z.infer<typeof witness>;
export type Source = z.infer<typeof source>;
export type Verdict = (typeof VERDICTS)[number];
export type Mode = (typeof MODES)[number];
