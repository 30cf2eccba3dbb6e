/** The caller's mistake. No report is written, and the message says what to change. */
export class WrongCall extends Error {}

/** Something outside the change stops the verification. It becomes a finding of a BLOCKED report. */
export class Unverifiable extends Error {
  readonly rule: string;
  readonly remedy: string;
  readonly output: string | undefined;

  constructor(rule: string, cause: string, remedy: string, output?: string) {
    super(cause);
    this.rule = rule;
    this.remedy = remedy;
    this.output = output;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
