import { closest } from 'fastest-levenshtein';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import * as z from 'zod';
import { messageOf } from '../errors.ts';
import { type Policy, policySchema } from './schema.ts';

export interface PolicyProblem {
  line: number;
  message: string;
}

export type ParsedPolicy = { policy: Policy; problem?: undefined } | { policy?: undefined; problem: PolicyProblem };

export type Parsed<Value> = { value: Value; problem?: undefined } | { value?: undefined; problem: PolicyProblem };

const MAX_POLICY_LENGTH = 256 * 1024;

type Path = PropertyKey[];
type JsonSchema = { properties?: Record<string, JsonSchema>; items?: JsonSchema; anyOf?: JsonSchema[] };

function keysAt(schema: JsonSchema | undefined, path: Path): string[] {
  if (!schema) return [];
  if (schema.anyOf) return schema.anyOf.flatMap((choice) => keysAt(choice, path));
  const [step, ...rest] = path;
  if (step === undefined) return Object.keys(schema.properties ?? {});
  return keysAt(typeof step === 'number' ? schema.items : schema.properties?.[String(step)], rest);
}

/** Of a union's alternatives, the one with the right outer type has the most useful complaint. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== 'invalid_union') return issue;
  const candidates = issue.errors.flat();
  const inner =
    candidates.find(({ code }) => code === 'unrecognized_keys') ??
    candidates.find(({ code, path }) => path.length > 0 || !['invalid_type', 'invalid_value'].includes(code)) ??
    candidates.find((candidate) => candidate.code === 'invalid_type' && candidate.expected === 'string');
  return inner ? innermost({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

function offsetOf(document: Document, path: Path): number {
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  if (isNode(node)) return node.range?.[0] ?? 0;
  return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodType, whole: string): { path: Path; message: string } {
  if (issue.code !== 'unrecognized_keys') {
    return { path: issue.path, message: `${issue.path.join('.') || whole}: ${issue.message}` };
  }
  const [key = ''] = issue.keys;
  const known = keysAt(z.toJSONSchema(schema, { io: 'input' }) as JsonSchema, issue.path);
  const hint = known.length > 0 ? ` Did you mean "${closest(key.toLowerCase(), known)}"?` : '';
  return { path: [...issue.path, key], message: `unknown key "${[...issue.path, key].join('.')}".${hint}` };
}

/** A key with nothing after it, as when its entries are commented out, means its default. */
function dropEmptyKeys(document: Document): void {
  visit(document, { Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined) });
}

/** Reads YAML against a strict schema. `whole` names the text in a complaint about all of it. */
export function parseYaml<Value>(text: string, schema: z.ZodType<Value>, whole: string): Parsed<Value> {
  if (text.length > MAX_POLICY_LENGTH) return { problem: { line: 1, message: 'the file is larger than 256 KB.' } };
  const lineCounter = new LineCounter();
  const problemAt = (offset: number, message: string): Parsed<Value> => ({
    problem: { line: lineCounter.linePos(offset).line, message },
  });
  try {
    const document = parseDocument(text.replace(/\r\n?/g, '\n'), { lineCounter, prettyErrors: false });
    // A warning is an unknown tag, as in an unquoted `!pattern`, which would silently lose its value.
    const [flaw] = [...document.errors, ...document.warnings];
    if (flaw) return problemAt(flaw.pos[0], flaw.message);
    dropEmptyKeys(document);
    const { data, error } = schema.safeParse(document.toJS() ?? {});
    if (!error) return { value: data };
    const { path, message } = explain(innermost(error.issues[0] as z.core.$ZodIssue), schema, whole);
    return problemAt(offsetOf(document, path), message);
  } catch (error) {
    return problemAt(0, `${messageOf(error)}. A value that starts with * needs quotes.`);
  }
}

export function parsePolicy(text: string): ParsedPolicy {
  const { value, problem } = parseYaml(text, policySchema, 'the policy');
  return problem ? { problem } : { policy: value };
}
