import type { TestResult } from '../../runners/results.ts';
import { excerpt } from '../../sandbox/capped-output.ts';
import type { Observation } from '../../verdict/evidence.ts';

const MAX_LISTED = 25;
const MAX_NAMED = 3;

export function describeTest({ kind, file, name }: TestResult): string {
  if (kind === 'step') return `\`${name}\``;
  return kind === 'file' ? `the test file ${file}` : `the test "${name}"`;
}

/** "a, b, c and 4 more". */
export function nameSome(tests: TestResult[]): string {
  const more = tests.length > MAX_NAMED ? ` and ${tests.length - MAX_NAMED} more` : '';
  return `${tests.slice(0, MAX_NAMED).map(describeTest).join(', ')}${more}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One finding a test, up to a limit; the last then stands for the rest. */
export function failedTests(tests: TestResult[], passedOnBase: (test: TestResult) => boolean): Observation[] {
  return tests.slice(0, MAX_LISTED).map((test, index) => {
    const rest =
      index === MAX_LISTED - 1 && tests.length > MAX_LISTED ? ` So do ${tests.length - MAX_LISTED} more.` : '';
    return {
      rule: 'test-failed',
      key: test.name,
      effect: 'binding',
      path: test.file,
      line: test.line,
      message: `${capitalised(describeTest(test))} failed twice on the head${passedOnBase(test) ? ', and passes on the base' : ''}.${rest}`,
      output: test.message?.slice(0, 3000),
    };
  });
}

/** One piece of advice for a group of failures that are not the change's fault. */
export function blameless(rule: 'old-failure' | 'flaky', tests: TestResult[], lead: string): Observation[] {
  const [first] = tests;
  if (!first) return [];
  return [
    {
      rule,
      key: lead,
      effect: 'advice',
      message: `${lead}: ${nameSome(tests)}.`,
      output: first.message && excerpt(first.message, 1000),
    },
  ];
}
