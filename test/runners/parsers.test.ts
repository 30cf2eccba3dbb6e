import fc from 'fast-check';
import { parseJunit } from '../../src/runners/junit.ts';
import { readRecords } from '../../src/runners/read-records.ts';
import { MAX_MESSAGE } from '../../src/runners/records.ts';
import { testKey } from '../../src/runners/results.ts';
import { isTap, parseTap } from '../../src/runners/tap.ts';
import { tidyResults } from '../../src/runners/tidy.ts';
import { listed } from './run.ts';

const SEEDED = { seed: 1, numRuns: 100 };
const status = fc.constantFrom('passed', 'failed', 'skipped');
const cases = fc.array(fc.record({ name: fc.stringMatching(/^[a-z][a-z <>&"#é]{0,8}[a-z]$/), status }));

describe('TAP', () => {
  test('gives back the tests that were written, among other output and with either line ending', () => {
    const roundTrip = fc.property(cases, fc.constantFrom('\n', '\r\n'), (tests, ending) => {
      const lines = tests.flatMap(({ name, status }, n) => [
        `${status === 'failed' ? 'not ' : ''}ok ${n + 1} - ${name.replaceAll('#', '\\#')}${status === 'skipped' ? ' # SKIP' : ''}`,
        ...['  ---', '  text: |', '    not ok 9 - quoted', '  ...', 'okay, says a log'],
      ]);
      expect(parseTap([...lines, `1..${tests.length}`].join(ending))).toMatchObject(tests);
    });
    fc.assert(roundTrip, SEEDED);
  });

  test('names subtests after their parents and files, and keeps a parent only if it failed by itself', () => {
    const tap = [
      '        not ok 1 - c',
      '    not ok 1 - b',
      'not ok 1 - a.js # time=3ms',
      '    ok 1 - e',
      'not ok 2 - d',
    ];
    expect(listed({ tests: parseTap(tap.join('\n')) })).toEqual([
      'failed test a.js b > c',
      'failed test d',
      'passed test d > e',
    ]);
  });

  test.each(['1..2\nok 1 a', 'ok 1 a\nBail out! no database'])('a stream that stops early fails: %j', (tap) => {
    expect(listed({ tests: parseTap(tap) })).toEqual(['failed file', 'passed test a']);
  });

  test.each([
    ['a second stream', '1..1\nTAP version 13\nnot ok 1 b\n1..1'],
    ['a progress bar', '10%\r100%\nnot ok 2 b\n1..2'],
    ['a line that is indented very deeply', `${' '.repeat(20_000)}ok 1 c\nnot ok 2 b\n1..2`],
  ])('%s hides no failure', (_, rest) => {
    expect(listed({ tests: parseTap(`TAP version 13\nok 1 a\n${rest}`) })).toEqual(['failed test b', 'passed test a']);
  });

  test('a failure keeps its diagnostics, even where they are not valid YAML', () => {
    const [{ message }] = parseTap('not ok 1 a\n  ---\n  error: Error: connect ECONNREFUSED\n  ...\n1..1');
    expect(message).toBe('error: Error: connect ECONNREFUSED\n');
  });

  test("Go's output is not TAP", () => {
    expect(isTap('ok  \texample.com/a\t0.1s\nok 2\n')).toBe(false);
  });
});

describe('JUnit XML', () => {
  test('gives back the tests that were written', () => {
    const inner = { passed: '', failed: '<failure message="no"><![CDATA[a < b]]></failure>', skipped: '<skipped/>' };
    const roundTrip = fc.property(cases, (tests) => {
      const body = tests.map(({ name, status }) => {
        const escaped = name.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
        return `<testcase name="${escaped}">${inner[status]}</testcase>`;
      });
      const xml = `\uFEFF<?xml version="1.0"?>\r\n<testsuites><testsuite>${body.join('\r\n')}</testsuite></testsuites>`;
      expect(parseJunit(xml)).toMatchObject(tests);
    });
    fc.assert(roundTrip, SEEDED);
  });

  test('reads a large report that is full of entities', () => {
    const body = '<testcase name="a &lt; b &amp;&#10; c"/>'.repeat(20_000);
    expect(parseJunit(`<testsuite>${body}</testsuite>`)).toHaveLength(20_000);
  });

  test("reads pytest's errors, files and modules that do not load", () => {
    const xml = `<testsuite name="pytest">
      <testcase classname="t.a" name="b" file="t/a.py"><error message="fixture">trace</error></testcase>
      <testcase classname="" name="t.c" file="t/c.py"><error message="collection failure"/></testcase></testsuite>`;
    expect(listed({ tests: parseJunit(xml) })).toEqual(['failed file t/c.py', 'failed test t/a.py t.a > b']);
  });

  test('refuses a DOCTYPE', () => {
    expect(parseJunit('<!DOCTYPE a [<!ENTITY b "c">]><testsuite><testcase name="&b;"/></testsuite>')).toEqual([]);
  });
});

test('garbage among the records changes nothing', () => {
  const valid = { type: 'result', kind: 'test', file: 'a.js', name: 'a', status: 'passed' };
  const wrong = fc.jsonValue().map((status) => JSON.stringify({ ...valid, status }));
  const garbage = fc.array(fc.oneof(fc.string(), fc.json(), wrong, fc.constant('{"type":"result","ki')));
  const ignored = fc.property(garbage, (lines) => {
    expect(readRecords([...lines, JSON.stringify(valid), ...lines].join('\n')).results).toEqual([valid]);
  });
  fc.assert(ignored, SEEDED);
});

test('every test keeps a key of its own, even beside a title that looks numbered', () => {
  const unique = fc.property(fc.array(fc.constantFrom('a', 'a (2)', 'a (3)', 'b')), (names) => {
    const results = tidyResults(names.map((name) => ({ kind: 'test', file: '', name, status: 'passed' })));
    expect(new Set(results.map(testKey)).size).toBe(names.length);
  });
  fc.assert(unique, SEEDED);
});

test('messages are capped, names lose the root, and a path outside the repository is dropped', () => {
  const name = 'reads /tmp/x1/box/repo/a.json';
  const [result] = tidyResults([{ kind: 'test', file: '../a', name, status: 'failed', message: 'x'.repeat(1e6) }]);
  expect(result).toMatchObject({ file: '', name: 'reads a.json' });
  expect(result.message.length).toBeLessThanOrEqual(MAX_MESSAGE);
});
