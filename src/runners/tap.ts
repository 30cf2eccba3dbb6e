import type { TestResult } from './results.ts';

const POINT = /^(not )?ok(?: +(\d+))?(?: +-)?(?: (.*))?$/;
const PLAN = /^1\.\.(\d+)/;
const DIRECTIVE = /(?<!\\)# ?(skip|todo|time=)/i;
const TEST_FILE = /^\S+\.(?:[cm]?[jt]sx?|t)$/;
const INDENT = 4;
const MAX_DEPTH = 32;

/** A version line or a plan shows that this is TAP, and not a log in which a line starts with "ok". */
export function isTap(output: string): boolean {
  return /^TAP version \d+\r?$/m.test(output) || (/^1\.\.\d+\r?$/m.test(output) && /^(not )?ok \d/m.test(output));
}

function readPoint([, not, , text = '']: RegExpMatchArray): TestResult {
  const directive = text.match(DIRECTIVE);
  const name = text.slice(0, directive?.index).trim().replaceAll('\\#', '#');
  const skipped = directive && directive[1] !== 'time=';
  return { kind: 'test', file: '', name, status: skipped ? 'skipped' : not ? 'failed' : 'passed' };
}

/** The results that stand for a test point: its subtests, and itself if it has none or failed on its own. */
function withSubtests(point: TestResult, subtests: TestResult[], depth: number): TestResult[] {
  const isFile = depth === 0 && TEST_FILE.test(point.name);
  for (const subtest of subtests) {
    if (isFile) subtest.file = point.name;
    else subtest.name = `${point.name} > ${subtest.name}`;
  }
  const failedItself = point.status === 'failed' && !subtests.some(({ status }) => status === 'failed');
  if (isFile && failedItself) Object.assign(point, { kind: 'file', file: point.name, name: '' });
  return subtests.length === 0 || failedItself ? [...subtests, point] : subtests;
}

/** Reads TAP among other output. It may hold several streams, one after another, and may be cut off. */
export function parseTap(output: string): TestResult[] {
  const levels: TestResult[][] = Array.from({ length: MAX_DEPTH + 1 }, () => []);
  const broken: string[] = [];
  let last: TestResult | undefined;
  let yamlIndent: number | undefined;
  let [planned, seen] = [0, 0];
  for (const line of output.split(/\r?\n/)) {
    const text = line.trimStart();
    const indent = line.length - text.length;
    if (yamlIndent !== undefined && (indent >= yamlIndent || text === '')) {
      if (text === '...' && indent === yamlIndent) yamlIndent = undefined;
      else if (last?.status === 'failed') last.message = `${last.message ?? ''}${line.slice(yamlIndent)}\n`;
      continue;
    }
    yamlIndent = text === '---' && indent > 0 && last ? indent : undefined;
    if (indent === 0) planned += Number(text.match(PLAN)?.[1] ?? 0);
    if (text.startsWith('Bail out!')) broken.push(text);
    const match = text.match(POINT);
    const depth = indent / INDENT;
    if (!match || !Number.isInteger(depth) || depth >= MAX_DEPTH) continue;
    if (depth === 0) seen += 1;
    last = readPoint(match);
    for (const result of withSubtests(last, levels[depth + 1]?.splice(0) ?? [], depth)) levels[depth]?.push(result);
  }
  if (seen < planned) broken.push(`The plan names ${planned} tests, and ${seen} were reported.`);
  const results = levels.flat();
  if (broken.length > 0)
    results.push({ kind: 'file', file: '', name: '', status: 'failed', message: broken.join('\n') });
  return results;
}
