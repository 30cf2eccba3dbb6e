import { z } from 'zod';
import type { Context } from '../../../context.ts';
import { digestOf } from '../../../digest.ts';
import { nameOf } from '../../../syntax/names.ts';
import { parseScript } from '../../../syntax/parse.ts';
import { coverageOf } from '../coverage.ts';
import { calleeOf, type Probe, type Step, UNKNOWN, type Value } from '../probe.ts';
import type { Callable } from '../protocol.ts';
import type { Subject } from './gather.ts';
import { readValue } from './literals.ts';
import { CALLS_REPORT, FUNCTION_TEXT, MAX_LINE, MAX_REPORT_BYTES, MAX_STEPS, type Site } from './recording.ts';

export interface RecordedSeed {
  probe: Probe;
  /** The last call threw. */
  refused: boolean;
}

const MAX_FOR_A_CALLEE = 60;
const MAX_SEEDS = 1500;

const siteSchema = z.object({
  file: z.string(),
  name: z.string().max(200),
  role: z.enum(['function', 'constructor', 'method']),
  isDefault: z.boolean(),
  awaited: z.boolean(),
});
const callSchema = z.object({
  site: z.string().transform((text) => siteSchema.parse(JSON.parse(text))),
  args: z.string(),
});
const lineSchema = z.object({ calls: z.array(callSchema).min(1).max(MAX_STEPS), threw: z.boolean() });

function readLine(line: string): z.output<typeof lineSchema> | undefined {
  try {
    return lineSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** The change's code can forge the text, so it is read as any literal in a test is, and never run here. */
function readText(text: string): Value {
  const source = `(${text})`;
  const [statement] = parseScript('recorded.js', source)?.program.body ?? [];
  if (statement?.type !== 'ExpressionStatement') return UNKNOWN;
  return readValue(statement.expression, source, (node) => {
    const [inner] = node.type === 'CallExpression' && nameOf(node.callee) === FUNCTION_TEXT ? node.arguments : [];
    return inner?.type === 'StringLiteral' ? readText(inner.value) : UNKNOWN;
  });
}

/** An entry point may hand on a function of any module, under the same name. */
function callableFor({ file, name, isDefault }: Site, subject: Subject): Callable | undefined {
  const isOwn = file === subject.file;
  if (!isOwn && !(subject.entry && (subject.entry.dir === '.' || file.startsWith(`${subject.entry.dir}/`)))) return;
  const named = subject.callables.find(({ path }) => name !== 'default' && path.at(-1) === name);
  return named ?? subject.callables.find((callable) => isOwn && isDefault && calleeOf(callable) === 'default');
}

/** The seeds in a report, chosen by their digests, so that the order of its lines does not matter. */
export function seedsIn(report: string, subjects: Subject[]): RecordedSeed[] {
  const lines = new Set(report.slice(0, 2 * MAX_REPORT_BYTES).split('\n'));
  const ranked = [...lines].filter(({ length }) => length <= MAX_LINE).map((line) => `${digestOf(line)}\n${line}`);
  const [seeds, counts] = [[] as RecordedSeed[], new Map<string, number>()];
  for (const entry of ranked.sort()) {
    const { calls = [], threw = false } = readLine(entry.slice(entry.indexOf('\n') + 1)) ?? {};
    const [first, ...later] = calls;
    if (!first || first.site.role === 'method' || later.some(({ site }) => site.role !== 'method')) continue;
    for (const subject of subjects) {
      const callable = callableFor(first.site, subject);
      const key = `${subject.id}\0${first.site.name}\0${later.at(-1)?.site.name}`;
      const count = counts.get(key) ?? 0;
      if (!callable || count >= MAX_FOR_A_CALLEE || seeds.length >= MAX_SEEDS) continue;
      counts.set(key, count + 1);
      const construct = first.site.role === 'constructor' || callable.isClass || undefined;
      const steps = calls.flatMap(({ site, args }, n): Step[] => {
        const list = readText(args);
        const callee = n === 0 ? { path: callable.path, construct } : { on: 0, path: [site.name] };
        return list.kind === 'array' ? [{ ...callee, args: list.items, awaited: site.awaited || undefined }] : [];
      });
      if (steps.length === calls.length) seeds.push({ probe: { target: subject.id, steps }, refused: threw });
    }
  }
  return seeds;
}

/** The calls that the head's tests made of the subjects. It waits for the one instrumented run of the tests. */
export async function recordedSeeds(context: Context, subjects: Subject[]): Promise<RecordedSeed[]> {
  if (subjects.length === 0) return [];
  return seedsIn((await coverageOf(context)).reports.get(CALLS_REPORT) ?? '', subjects);
}
