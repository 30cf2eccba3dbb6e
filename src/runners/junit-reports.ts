import { matcher } from '../policy/paths.ts';
import { isRepositoryPath } from '../workspace/tree.ts';
import type { Found } from './read-records.ts';
import type { TestResult } from './results.ts';

const WELL_KNOWN = [
  ...['*junit*.xml', 'TEST-*.xml', 'test-results.xml', 'test-report.xml', 'report.xml', 'results.xml', 'xunit.xml'],
  ...['surefire-reports/', 'failsafe-reports/', 'test-results/', 'test-reports/', 'junit/'],
  ...['!**/fixtures/**', '!**/__fixtures__/**', '!**/testdata/**'],
];

function letters(name: string): string {
  return name.replace(/[\s>]/g, '');
}

/** A report of tests that were already read, as jest-junit writes one. Such reports join suites and titles in many ways. */
function repeats(report: TestResult[], known: Set<string>): boolean {
  const matches = report.filter(({ name }) => known.has(letters(name.split(' > ').at(-1) ?? '')));
  return matches.length * 2 >= report.length;
}

/** Results from the JUnit reports that the run wrote, less those that repeat `native`. */
export async function readJunitReports(
  reports: Map<string, string>,
  patterns: string[],
  native: TestResult[],
): Promise<{ runners: string[]; results: Found[] }> {
  const isListed = matcher(patterns.length > 0 ? patterns : WELL_KNOWN);
  const documents = [...reports].flatMap(([name, content]) => {
    if (name.startsWith('pytest-')) return [{ runner: 'pytest', path: '', step: name.slice(7), xml: content }];
    if (!name.startsWith('junit-')) return [];
    const path = content.slice(0, content.indexOf('\n'));
    const wanted = isRepositoryPath(path) && isListed(path);
    return wanted ? [{ runner: 'junit', path, step: '', xml: content.slice(path.length + 1) }] : [];
  });
  if (documents.length === 0) return { runners: [], results: [] };
  const { parseJunit } = await import('./junit.ts');
  const known = new Set(native.flatMap(({ name }) => [name, name.split(' > ').at(-1) ?? ''].map(letters)));
  const read = documents
    .sort((a, b) => a.path.localeCompare(b.path, 'en'))
    .map((document) => ({ ...document, results: parseJunit(document.xml) }))
    .filter(({ runner, results }) => runner === 'pytest' || known.size === 0 || !repeats(results, known));
  return {
    runners: read.map(({ runner }) => runner),
    results: read.flatMap(({ step, results }) => results.map((result) => ({ ...result, step }))),
  };
}
