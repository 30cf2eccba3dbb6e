import fc from 'fast-check';
import type { Contract } from '../../src/freeze/contract.ts';
import { declaresBreak, keepsBehaviour, ownWords } from '../../src/freeze/intent.ts';

function contract(title: string, description = '', rest: Partial<Contract> = {}): Contract {
  return { title, description, issues: [], specs: [], ...rest };
}

const PROMISES = [
  'No behaviour change intended.',
  'There are no functional changes.',
  'This is a pure refactor.',
  '**No behavior changes.**',
  'Moves the helper to its own file, with no change in behaviour.',
  'Splits the file. Behaviour is unchanged. Fixes #12.',
  '- [ ] Bug fix\n- [x] Refactoring (no functional changes, no api changes)',
];
const BREAKS = [
  'BREAKING CHANGE: `label` is removed.',
  'Tidies up\nBREAKING-CHANGE: needs Node 22',
  'This is a major release.',
  'Removes the deprecated `price` and `label` exports.',
  'Rename label to caption.',
  'Replaces `label` with `caption`.',
  'Make label private.',
  'The `tags` option is now required in `label()`.',
  'Drops the second argument of `label`.',
  '`label` is no longer exported.',
  '## Breaking changes\n\n- `price` takes cents\n- `label` takes a list',
  '- [x] Breaking change (fix or feature that would cause existing functionality to not work as expected)',
  '**Does this PR introduce a breaking change?**\n\n- [x] Yes\n- [ ] No',
];

describe('keepsBehaviour', () => {
  test.each(['refactor: sum', 'refactor(cart): sum', 'Refactor the cart', 'Split the cart (no functional change)'])(
    'the title %j promises it',
    (title) => expect(keepsBehaviour(contract(title))).toBe(true),
  );

  test.each(PROMISES)('the description %j promises it', (text) => {
    expect(keepsBehaviour(contract('Tidy the cart', text))).toBe(true);
  });

  test.each([
    ['Revert "refactor: sum"', ''],
    ['refactor!: sum', ''],
    ['Refactor the cart and fix rounding', ''],
    ['refactor: split the cart and add coupons', ''],
    ['fix: rounding', 'No behaviour change.'],
    ['feat(cart): coupons', 'No functional changes.'],
    ['2 commits', 'Split the cart\n\nNo behaviour change.\n\nRaise the fee'],
    ['refactor: sum', 'No behaviour change for existing callers except on empty carts.'],
    ['refactor: sum', 'This changes behaviour slightly.'],
    ['refactor: sum', '`total` now returns 0 for an empty cart.'],
    ['refactor: sum', 'BREAKING CHANGE: `label` is removed.'],
    ['refactor: sum', '- [x] Bug fix\n- [x] Refactoring'],
    ['Tidy', 'This is not a pure refactor.'],
    ['Tidy', 'There should be no behaviour change.'],
    ['Tidy', 'In the parser, no behaviour change.'],
    ['Tidy', '- Moved the helper (no behaviour change)\n- Raised the fee'],
    ['Tidy', 'No functional changes?'],
    ['Tidy', 'Documents the `no behaviour change` label.'],
  ])('%j with %j does not promise it', (title, text) => expect(keepsBehaviour(contract(title, text))).toBe(false));

  test('the report can promise it, and an issue or a spec cannot', () => {
    const document = { name: 'x', text: 'No behaviour change.' };
    expect(keepsBehaviour(contract('Tidy', '', { report: document }))).toBe(true);
    expect(keepsBehaviour(contract('Tidy', '', { issues: [document], specs: [document] }))).toBe(false);
  });
});

describe('declaresBreak', () => {
  test.each(BREAKS)('%j covers label', (text) => expect(declaresBreak(contract('Tidy', text), ['label'])).toBe(true));

  test.each([
    'No breaking changes.',
    'A non-breaking change.',
    'Breaking changes: none',
    '## Breaking changes\n\nN/A\n\n## Tests\n\nAll pass.',
    '## Breaking changes\n\n<!-- List them -->\n\n## Tests\n\nAll pass.',
    'Does this introduce a breaking change?\n\n- [ ] Yes\n- [x] No',
    '| Q | A |\n|-|-|\n| Breaking change? | no |',
    'If this is a breaking change, describe the migration.',
    'BREAKING CHANGE: `price` is removed.',
    'Remove trailing dots from label.',
    'Remove label padding.',
    'This does not remove `label`.',
    '`label` will be removed in the next major release.',
    '~~Removes `label`.~~',
  ])('%j does not cover label', (text) => expect(declaresBreak(contract('Tidy', text), ['label'])).toBe(false));

  test('a title with a bang covers what it names, or everything if it names nothing', () => {
    expect(declaresBreak(contract('feat!: drop label'), ['label'])).toBe(true);
    expect(declaresBreak(contract('feat!: drop label'), ['total'])).toBe(false);
    expect(declaresBreak(contract('feat(api)!: drop Node 18'), ['total'])).toBe(true);
  });

  test('an entry point or a method is known by its last part', () => {
    expect(declaresBreak(contract('Remove `shop/legacy`'), ['./legacy'])).toBe(true);
    expect(declaresBreak(contract('Remove `Cart.add()`'), ['Cart.prototype.add'])).toBe(true);
    expect(declaresBreak(contract('Remove `Cart.add()`'), ['Cart.clear'])).toBe(false);
  });

  test.each([
    ['Remove the default export', 'default'],
    ['Drop CommonJS support', 'CommonJS'],
    ['Require Node 20 and move to ESM', 'CommonJS'],
  ])('%j covers %s and nothing else', (title, name) => {
    expect([declaresBreak(contract(title), [name]), declaresBreak(contract(title), ['label'])]).toEqual([true, false]);
  });

  test('an issue can ask for a break, but a report of a past one asks for none', () => {
    const linked = (text: string) => contract('Tidy', '', { issues: [{ name: '#1', text }] });
    expect(declaresBreak(linked('`label` should be removed.'), ['label'])).toBe(true);
    expect(declaresBreak(linked('`label` was removed and my build is red.'), ['label'])).toBe(false);
  });
});

test('own words leave out quotations, comments and questions', () => {
  const text = 'Rounds **down**. <!-- hint -->\n\n> Rounds up\n\nWhat else?\n\nAnn said "round it off".';
  expect(ownWords(contract('Round', text))).toBe('Round\nRounds down.\nAnn said ….');
});

describe('invariants', () => {
  const declaration = fc.constantFrom(...PROMISES, ...BREAKS);
  const reading = (text: string) => {
    const subject = contract('Tidy', text);
    return [keepsBehaviour(subject), declaresBreak(subject, ['label'])];
  };

  test('quoting never declares', () => {
    const quoting = fc.constantFrom<(text: string) => string>(
      (text) => text.replace(/^/gm, '> '),
      (text) => `\`\`\`\n${text}\n\`\`\``,
      (text) => `<!--\n${text}\n-->`,
      (text) => `<blockquote>\n\n${text}\n\n</blockquote>`,
      (text) => `Hello <!-- ${text.replaceAll('\n', ' ')} -->`,
      (text) => `- [ ] ${text.replaceAll('\n', ' ')}`,
      (text) => `The old title was "${text.replaceAll('\n', ' ')}"`,
    );
    const property = fc.property(fc.array(fc.tuple(declaration, quoting), { minLength: 1, maxLength: 3 }), (parts) => {
      expect(reading(parts.map(([text, quote]) => quote(text)).join('\n\n'))).toEqual([false, false]);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('a long description is read to its end, and a long code block or comment stays one', () => {
    const lengths = fc.integer({ min: 0, max: 1200 });
    const property = fc.property(
      lengths,
      lengths,
      fc.constantFrom(['```', '```'], ['<!--', '-->']),
      (above, inside, [open, close]) => {
        const text = `${'- Step\n'.repeat(above)}\n${open}\n${'\nRemoves `label`.'.repeat(inside)}\n${close}\n\nRemoves price.`;
        const subject = contract('Tidy', text);
        expect([declaresBreak(subject, ['label']), declaresBreak(subject, ['price'])]).toEqual([false, true]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 12 });
  });

  test('line ends, a byte order mark and letter case do not matter', () => {
    const property = fc.property(declaration, fc.boolean(), fc.boolean(), (text, crlf, upper) => {
      const cased = upper ? text.toUpperCase() : text.toLowerCase();
      expect(reading(`\uFEFF${crlf ? cased.replaceAll('\n', '\r\n') : cased}`)).toEqual(reading(text));
    });
    fc.assert(property, { seed: 1 });
  });

  test.each(['*a ', '[', '> ', '- ', '<!--', '"a', "'a ", '`a', 'remove a, ', 'a.', 'a <a ', 'a\n=\n'])(
    'a declaration is still read above 65,000 characters of %j',
    (unit) => {
      const text = `BREAKING CHANGE: needs Node 22\n\n${unit.repeat(65_000 / unit.length)}`;
      expect(reading(text)).toEqual([false, true]);
    },
  );
});
