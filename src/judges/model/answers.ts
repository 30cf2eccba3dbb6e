import * as z from 'zod';
import { messageOf } from '../../errors.ts';

// Fields are nullable and never optional, as OpenAI's strict schemas demand.
const witness = z.object({
  files: z.array(z.object({ path: z.string().describe("From the repository's root"), content: z.string() })),
  command: z.string(),
});

const finding = z.object({
  kind: z.enum(['regression', 'broken-promise', 'concern']),
  severity: z.enum(['high', 'medium', 'low']),
  path: z.string(),
  side: z.enum(['head', 'base']),
  line: z.number(),
  quote: z.string(),
  message: z.string(),
  clause: z.string().nullable().describe("For a broken promise: the contract's own words"),
  input: z.string().nullable().describe('The call or request that goes wrong, in a line'),
  witness: witness.nullable(),
  fix: z.string().nullable().default(null).describe('Lines to put in place of the quoted ones, if that alone mends it'),
});

const clause = z.object({ text: z.string(), status: z.enum(['met', 'unmet', 'not checked']), evidence: z.string() });

const ruling = z.object({ reason: z.string(), legitimate: z.boolean(), unintended: z.boolean() });

export const ANSWERS = {
  primary: z.object({ clauses: z.array(clause), findings: z.array(finding) }),
  pair: z.object({ findings: z.array(finding) }),
  repair: z.object({ witness: witness.nullable() }),
  crossExamine: z.object({ rulings: z.array(ruling).describe('One for each finding, in order') }),
};

/** A finding as a model states it. Nothing in it has been checked. */
export type Allegation = z.infer<typeof finding>;
export type Ruling = z.infer<typeof ruling>;
export type ProposedWitness = z.infer<typeof witness>;

/** Reads the JSON object in a reply, whatever fence or prose stands around it. */
export function parseAnswer<Schema extends z.ZodObject>(
  reply: string,
  schema: Schema,
): { answer: z.infer<Schema> } | { problem: string } {
  const start = reply.search(/\{\s*"/);
  if (start < 0) return { problem: reply.trim() ? 'it held no JSON object' : 'it was empty' };
  try {
    const { data, error } = schema.safeParse(JSON.parse(reply.slice(start, reply.lastIndexOf('}') + 1)));
    return !error
      ? { answer: data }
      : { problem: `it did not fit the schema:\n${z.prettifyError(error).slice(0, 2000)}` };
  } catch (error) {
    return { problem: `it was not valid JSON: ${messageOf(error)}` };
  }
}
