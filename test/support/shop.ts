import { verify } from '../../src/verify.ts';
import { type Files, manifest, pullRequest } from './repository.ts';
import { operator } from './run.ts';

export const POLICY = '.github/pair-verify.yml';

/** A node:test file with the given tests, by title, that can use `assert` and `price`. */
export function testFile(tests: Record<string, string>) {
  const imports =
    "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { price } from '../src/price.js';\n";
  return (
    imports +
    Object.entries(tests)
      .map(([title, body]) => `test('${title}', async () => {\n  ${body}\n});\n`)
      .join('')
  );
}

export function scripts(given: Record<string, string>): Files {
  return { 'package.json': manifest({ type: 'module', exports: './src/price.js', scripts: given }) };
}

/** A one-function project with one passing test. */
export const shop: Files = {
  ...scripts({ test: 'node --test test/*.test.js' }),
  'src/price.js': 'export function price(count) {\n  return count * 5;\n}\n',
  'test/price.test.js': testFile({ 'two cost ten': 'assert.equal(price(2), 10);' }),
};
export const breakPrice: Files = { 'src/price.js': ['* 5', '* 6'] };
export const keepPrice: Files = { 'src/price.js': ['count * 5', '5 * count'] };

/** Solo VERIFY of a change to the shop. */
export function verifyShop(base: Files, head: Files, { title = 'Change', description = '' } = {}) {
  return verify(
    { repo: pullRequest({ ...shop, ...base }, head), title, description },
    { operator: operator(), mode: 'solo' },
  );
}

/** A report in brief: its verdict, then each finding's rule. */
export function brief(report) {
  return [report.verdict, ...report.findings.map(({ rule }) => rule)];
}
