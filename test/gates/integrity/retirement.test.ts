import fc from 'fast-check';
import type { Case } from '../../../src/gates/integrity/cases.ts';
import { entriesOf } from '../../../src/gates/integrity/retirement/entries.ts';
import { retirementsOf } from '../../../src/gates/integrity/retirement/retirements.ts';

function ran(file: string, name: string, status: 'passed' | 'failed' | 'skipped' = 'passed'): Case {
  return { file, result: { kind: 'test', file, name, status } };
}

const lost = ran('test/old-price.test.js', 'shop > two cost ten');
const running = [ran('test/core-rates.test.js', 'rates are tiered'), ran('test/b.test.js', 'not yet', 'skipped')];

/** The problems with the replacements, or undefined if the test is not retired. */
function problems(text: string) {
  const retired = retirementsOf(entriesOf({ name: '', text }), [lost], running, ['e2e/shop.spec.js']);
  return retired.get(lost)?.faults.map(({ name, problem }) => `${name} ${problem}`);
}

test.each([
  'Retires "two cost ten"; "rates are tiered" covers it now.',
  'Removed `test/old-price.test.js`. Prices now come from the rates service.',
  'Drop the flaky test two cost ten',
  'Deleted old-price.test.js, replaced by `core-rates`.',
  'Removed because flat prices ended:\n\n- `old-price`',
  '## Retired tests\r\n\r\n- “Two cost ten” → test/core-rates.test.js',
  '| Test | Action | Covered by |\n|---|---|---|\n| old-price | PORT | core-rates "rates are tiered" |',
  '| File | Action | Why |\n|---|---|---|\n| `old-price.test.js` | RETIRE | the "flat price" table no longer exists |',
])('retires the test: %s', (text) => {
  expect(problems(text)).toEqual([]);
});

test.each([
  'Removed "two cost ten". All tests pass.',
  'Updated `test/old-price.test.js` to match the new rates.',
  'I did not remove "two cost ten", since customers rely on flat prices.',
  '> Retire "two cost ten" because flat prices ended.',
  '<!-- Retire "two cost ten" because flat prices ended. -->',
  'Retires "something else" as flat prices ended; `test/old-price.test.js` covers it.',
  '## Retirement\n\n| File | Action | Why |\n|---|---|---|\n| old-price | UNTOUCHED | needs a browser here |',
])('retires nothing: %s', (text) => {
  expect(problems(text)).toBeUndefined();
});

test.each([
  ['`test/rebate.test.js`', 'test/rebate.test.js does not exist'],
  ['"rebates apply"', 'rebates apply does not exist'],
  ['"not yet"', 'not yet is skipped on the head'],
  ['e2e/shop.spec.js', 'e2e/shop.spec.js is not run by the test command'],
])('%s is no replacement', (name, problem) => {
  expect(problems(`Retires "two cost ten", now covered by ${name}.`)).toEqual([problem]);
});

test('text that does not name the test never retires it', () => {
  const piece = fc.constantFrom(
    'Retire ',
    '"',
    '`',
    ' | ',
    '\n',
    '- ',
    'covered by ',
    'obsolete ',
    'price ',
    'a.test.js',
  );
  const property = fc.property(fc.array(piece), (pieces) => problems(pieces.join('')) === undefined);
  fc.assert(property, { seed: 1 });
});
