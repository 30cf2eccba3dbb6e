import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod';
import { type KnownWitness, knownWitnessSchema, type Report, VERDICTS } from '../report/schema.ts';

const MARKER = '<!-- pair-verify:summary -->';
/** Only the second line counts, so that foreign text further down cannot pose as the state. */
const STATE_LINE = new RegExp(`^${MARKER}\\r?\\n<!-- pair-verify:state ([A-Za-z0-9+/=]{1,65536}) -->`);
const MAX_JSON_BYTES = 1_000_000;
const MAX_FINDINGS = 2000;
const MAX_WITNESSES = 50;

const stateSchema = z.object({
  head: z.string(),
  verdict: z.enum(VERDICTS),
  findings: z.array(z.object({ id: z.string(), rule: z.string(), unverified: z.boolean() })).max(MAX_FINDINGS),
  witnesses: z.array(knownWitnessSchema).max(MAX_WITNESSES),
});

/** What the summary comment remembers for commands, the next push and the merge queue. */
export type CommentState = z.infer<typeof stateSchema>;

/** Anyone can write the marker, so check the author too. */
export function isSummary(body: string | null | undefined): boolean {
  return body?.startsWith(MARKER) ?? false;
}

/** Undefined where the state is missing, damaged or past its bounds. Pass only a comment that is ours. */
export function readState(summaryBody: string): CommentState | undefined {
  const packed = STATE_LINE.exec(summaryBody)?.[1];
  if (!packed) return undefined;
  try {
    const json = inflateRawSync(Buffer.from(packed, 'base64'), { maxOutputLength: MAX_JSON_BYTES });
    return stateSchema.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

function packWithin(state: CommentState, room: number): string | undefined {
  const json = Buffer.from(JSON.stringify(state));
  if (json.length > MAX_JSON_BYTES) return undefined;
  const opening = `${MARKER}\n<!-- pair-verify:state ${deflateRawSync(json).toString('base64')} -->\n\n`;
  return opening.length <= room ? opening : undefined;
}

/** A replay prints its own output, and a fix belongs to one commit. */
function forReplay({ finding: { output: _output, fix: _fix, ...finding }, contract }: KnownWitness): KnownWitness {
  return { finding, contract };
}

/** The hidden start of a summary comment, in at most `room` characters. What does not fit is dropped whole. */
export function summaryOpening(report: Report, known: KnownWitness[], room: number): string {
  const findings = report.findings.slice(0, MAX_FINDINGS).map(({ id, rule, unverified }) => ({ id, rule, unverified }));
  let state: CommentState = { head: report.frozen.head, verdict: report.verdict, findings, witnesses: [] };
  // The list of findings leaves half of the room to the witnesses.
  const share = known.length > 0 ? room / 2 : room;
  while (state.findings.length > 0 && !packWithin(state, share)) {
    state.findings = state.findings.slice(0, Math.floor(state.findings.length * 0.8));
  }
  for (const witness of known.slice(0, MAX_WITNESSES)) {
    const larger = { ...state, witnesses: [...state.witnesses, forReplay(witness)] };
    if (packWithin(larger, room)) state = larger;
  }
  return packWithin(state, room) ?? `${MARKER}\n\n`;
}
