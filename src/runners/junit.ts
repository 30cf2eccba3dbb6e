import { XMLParser } from 'fast-xml-parser';
import type { TestResult } from './results.ts';

/** Children by tag, attributes by `@name`. */
type Element = Record<string, unknown>;

function children(element: Element, tag: string): Element[] {
  const found = element[tag];
  if (!Array.isArray(found)) return [];
  return found.map((child) => (typeof child === 'object' && child ? child : { '#text': child }));
}

function text(element: Element, key: string): string {
  const value = element[key];
  return typeof value === 'string' ? value : '';
}

function readCase(test: Element, suites: string[], suiteFile: string): TestResult {
  const problems = [...children(test, 'failure'), ...children(test, 'error')];
  const file = text(test, '@file') || suiteFile;
  const messages = problems.flatMap((problem) => [text(problem, '@message'), text(problem, '#text')]);
  const message = messages.filter(Boolean).join('\n');
  if (messages[0] === 'collection failure') return { kind: 'file', file, name: '', status: 'failed', message };
  const [title, group] = [text(test, '@name'), text(test, '@classname')];
  const name = [...(group ? [group] : suites), title].filter(Boolean).join(' > ');
  if (problems.length > 0) return { kind: 'test', file, name, status: 'failed', message };
  const skipped = 'skipped' in test || /^(skipped|disabled|notrun)$/.test(text(test, '@status'));
  return { kind: 'test', file, name, status: skipped ? 'skipped' : 'passed' };
}

function readSuite(suite: Element, names: string[], outerFile: string): TestResult[] {
  const file = text(suite, '@file') || outerFile;
  return [
    ...children(suite, 'testcase').map((test) => readCase(test, names, file)),
    ...children(suite, 'testsuites').flatMap((group) => readSuite(group, names, file)),
    ...children(suite, 'testsuite').flatMap((inner) => readSuite(inner, [...names, text(inner, '@name')], file)),
  ];
}

/** Gives no results for a file that is not JUnit XML. A DOCTYPE is refused, since its entities can expand without end. */
export function parseJunit(xml: string): TestResult[] {
  if (/<!DOCTYPE/i.test(xml.slice(0, xml.indexOf('<testsuite')))) return [];
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    parseTagValue: false,
    htmlEntities: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  try {
    return readSuite(parser.parse(xml), [], '');
  } catch {
    return [];
  }
}
