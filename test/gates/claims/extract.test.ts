import fc from 'fast-check';
import { distinct, extractClaims } from '../../../src/gates/claims/extract.ts';
import { passagesOf } from '../../../src/gates/claims/passages.ts';

/** Each claim in brief. One in doubt, which can never be contradicted, ends in `?`. */
function claimsIn(markdown: string) {
  return distinct(extractClaims({ source: 'description', passages: passagesOf(markdown) })).map(
    ({ assertion, doubt }) =>
      Object.values(assertion)
        .filter((value) => value !== '' && value !== undefined)
        .join(' ') + (doubt ? '?' : ''),
  );
}

function canBind(markdown: string) {
  return claimsIn(markdown).filter(
    (claim) => /^(passes|untouched|added-tests-pass)/.test(claim) && !claim.endsWith('?'),
  );
}

const SUCCESSES = [
  '`npm run lint` passes.',
  'npm run lint passes',
  'I ran `npm run lint`; all pass.',
  '**`npm run lint`**: passed',
  '- [x] `npm run lint` passes locally',
  '- ✅ `npm run lint`',
  '- `npm run lint` ✅',
  '- `npm run lint` — clean, no warnings',
  '- `npm run lint` (eslint) → exit 0',
  '- Lint: `npm run lint` is green',
  'I ran `npm run lint` and it passes.',
  'Ran `npm run lint`; it passed.',
  'Verified that `npm run lint` still succeeds with this change.',
  'Added the coupon, and `npm run lint` passes with no errors.',
  'I fixed the errors and `npm run lint` now passes.',
  '`npm run lint` passes without any warnings.',
  '`npm run lint` completed successfully.',
  '## Test plan\n\n- [x] `npm run lint` passes',
  '## How has this been tested?\n\n`npm run lint` passes.',
  '## Checks\n\n`npm run lint` passes.',
  '## Commands run\n\n- `npm run lint`: pass',
  '| Check | Command | Result |\n|-|-|-|\n| Lint | `npm run lint` | ✅ Pass |',
  '| Command | Before | After |\n|-|-|-|\n| `npm run lint` | fails | passes |',
  '| Command | Exit code |\n|-|-|\n| `npm run lint` | 0 |',
  'Command Result\nnpm run lint pass (exit 0)\nnpm run e2e exit 1',
  '`npm run e2e` fails, but `npm run lint` passes.',
  '`npm run lint` passes, but `npm run e2e` fails.',
];

test.each(SUCCESSES)('a claim of success: %j', (text) => {
  expect(canBind(text)).toEqual(['passes npm run lint']);
});

test.each([
  '- [ ] `npm test` passes',
  '> `npm test` passes',
  '<!-- `npm test` passes -->',
  '```\nnpm test passes\n```',
  '~~`npm test` passes~~',
  'The bot wrote "`npm test` passes".',
  'Does `npm test` pass?',
  'Run `npm test` to see it pass.',
  'Run `npm test`: it passes.',
  'Make sure that\nnpm test passes',
  'Before merging:\nnpm run lint passes\nnpm test passes',
  'Please check:\n\n- `npm test` passes',
  'Before this change:\n\n- `npm test` passes',
  '- Before\n  - `npm test` passes',
  '## Acceptance criteria\n\n- `npm test` passes',
  '## How to test\n\n1. `npm test` passes',
  '## Next steps\n\n### Lint\n\n- `npm test` passes',
  '### Release Notes\n\n#### v2\n\n- `npm test` passes',
  '`npm test` should pass.',
  '`npm test` passes once the other change lands.',
  'If `npm test` passes, merge.',
  '`npm test` passed before.',
  'Previously, `npm test` passed.',
  '`npm test` passes on main.',
  'On Windows, `npm test` passes.',
  'Windows: `npm test` passes.',
  'In `packages/api`:\n\n- `npm test` passes',
  'cd api && npm test passes',
  '`npm test` passes (with the database running).',
  '`npm test` passes the flag to the runner.',
  '`npm test` does not pass.',
  '`npm test` no longer passes.',
  '`npm test` passes except for two.',
  '`npm test` passes,\nexcept for two.',
  '`npm test` passes. Apart from the old ones, that is.',
  '`npm test` passes. Two pre-existing failures remain.',
  '- `npm test` passes\n  - except for the two old failures',
  '`npm test` passes (2 known failures).',
  '`npm test`: 38/40 pass',
  '`npm test`: 38 passed, 2 failed',
  '`npm test` passes.\n\n`npm test` fails now and then.',
  '❌ `npm test` passes',
  '| Claim | Holds |\n|-|-|\n| `npm test` passes | No |',
  '| Command | Expected |\n|-|-|\n| `npm test` | pass |',
  '| Command | Before | After |\n|-|-|-|\n| `npm test` | pass | fail |',
  '| Command | Result |\n|-|-|\n| `npm test` | pass / fail |',
  '| Command | Result |\n|-|-|\n| `npm test` | not run |',
  '`npm test` passes: yes / no',
  '- [x] `npm test`',
  'The exports of `src/a.js` are unchanged.',
  'The exports of `src/a.js` and `src/b.js` are unchanged.',
  'No behaviour changes in `src/a.js`.',
  '`src/a.js` is unchanged in behaviour.',
  '`src/a.js` is untouched, apart from a comment.',
  '`src/a.js` is unchanged (logic-wise).',
  'Otherwise, `src/a.js` is unchanged.',
  'Functionally, `src/a.js` is unchanged.',
  'Renamed one variable in `src/a.js`; no other changes to `src/a.js`.',
  'When the flag is off, `src/a.js` is not modified.',
  'The command only reads; `config.json` is never modified.',
  'Adds a dry run. It does not modify `package.json`.',
  'Do not touch `src/a.js`.',
  '`src/a.js` will stay untouched.',
])('nothing that could bind: %j', (text) => {
  expect(canBind(text)).toEqual([]);
});

test.each([
  [
    '`npm test`, `npm run build` and `yarn lint` all pass.',
    ['passes npm test', 'passes npm run build', 'passes yarn lint'],
  ],
  ['`npm run all` (`npm run a` + `npm run b`) passes', ['passes npm run all']],
  ['`npm test`: 1,204 passed, 0 failed', ['passes npm test', 'count npm test 1204 0']],
  ['`npm test` passes (12 tests)', ['passes npm test', 'count npm test 12']],
  ['`npm test`: 38 passed, 2 failed', ['count npm test 38 2']],
  ['All 12 tests pass.', ['tests-pass', 'count 12']],
  ['The added tests pass.', ['added-tests-pass']],
  ['`npm run lint` fails, as it does on main.', ['fails npm run lint', 'fails-on-base npm run lint']],
  ['`test/old.test.js` fails on the base too.', ['fails-on-base test/old.test.js']],
  ['The new test fails on main.', []],
  ['.github/workflows was not touched.', ['untouched .github/workflows']],
  ["I didn't modify `a.json` or `src/**/*.sql`.", ['untouched a.json', 'untouched src/**/*.sql']],
  ['This PR does not touch `vendor/`.', ['untouched vendor/']],
  ['No changes to the `test` folder.', ['untouched test/']],
  ['Nothing under `docs/` changed.', ['untouched docs/']],
  ['Added `docs/plan.md` and removed `src/old.js`.', ['exists docs/plan.md', 'removed src/old.js']],
  ['Removed `dist/` from the ignore list.', []],
])('%j', (text, expected) => {
  expect(claimsIn(text)).toEqual(expected);
});

test('no success survives being quoted, commented out, fenced or made a condition', () => {
  const wrappers = [
    (text) => text.replace(/^/gm, '> '),
    (text) => `<!--\n${text}\n-->`,
    (text) => `\`\`\`\n${text}\n\`\`\``,
    (text) => text.replace('`npm run lint`', 'if `npm run lint`').replace(/npm run lint pass/, 'if $&'),
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...SUCCESSES),
      fc.constantFrom(...wrappers),
      (text, wrap) => canBind(wrap(text)).length === 0,
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('any text reads the same with CRLF line ends', () => {
  const piece = fc.oneof(fc.constantFrom(...SUCCESSES, '\n', '\n\n', ' ', '`', '⌘', '¶\ue001', '('), fc.string());
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const text = pieces.join('');
      expect(claimsIn(text.replaceAll('\n', '\r\n'))).toEqual(claimsIn(text));
    }),
    { seed: 1 },
  );
});
