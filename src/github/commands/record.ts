import * as z from 'zod';

const schema = z.object({
  /** `answer` is help or a refusal, and `stranger` the refusal of someone who may not write. Neither has an effect. */
  kind: z.enum(['run', 'pair', 'compare', 'dismiss', 'override', 'answer', 'stranger']),
  /** The pull request's commit when the command was taken. */
  head: z.string(),
  /** The id of the person's comment. A button has none. */
  comment: z.number().optional(),
  finding: z.string().optional(),
});

/** Hidden in our reply to a command, where every later run finds it. */
export type CommandRecord = z.infer<typeof schema>;

/**
 * Who can write as we do. Only the App has an account of its `own`. The Action's is `shared` with every workflow, a
 * pull request's too, so its records may be forged.
 */
export type Account = 'own' | 'shared';

const RECORD = /^<!-- pair-verify:command (\{[^\n]{1,300}\}) -->/;

export function writeRecord(record: CommandRecord): string {
  return `<!-- pair-verify:command ${JSON.stringify(record)} -->`;
}

/** Only at the very start of a comment, where no foreign text can stand. */
export function readRecord(body: string): CommandRecord | undefined {
  const json = body.match(RECORD)?.[1];
  try {
    return json ? schema.parse(JSON.parse(json)) : undefined;
  } catch {
    return undefined;
  }
}
