import { brief, keepPrice, POLICY, scripts, verifyShop } from '../../support/shop.ts';

const runTests = 'node --test test/*.test.js';
const linted = scripts({ lint: '! grep -Hn "var " src/*.js', test: runTests });
const oldVar = { 'src/old.js': 'var old = 1;\n' };
const newVar = { 'src/price.js': ['  return count', '  var n = count;\n  return n'] };

test('a new diagnostic binds, at its line, under a lint that was already red', async () => {
  const report = await verifyShop({ ...linted, ...oldVar }, newVar);
  expect(brief(report)).toEqual(['NEEDS_WORK', 'new-diagnostic']);
  expect(report.findings[0]).toMatchObject({ path: 'src/price.js', line: 2 });
});

test('an old diagnostic that only moved is advice', async () => {
  expect(brief(await verifyShop({ ...linted, ...oldVar }, { 'src/old.js': ['var', '\n\nvar'] }))).toEqual([
    'PASS_WITH_ISSUES',
    'old-failure',
  ]);
});

test('a red linter ahead of the tests hides neither them nor its own new diagnostics', async () => {
  const chained = {
    ...scripts({ test: `sh lint.sh && ${runTests}` }),
    'lint.sh': '! grep -Hn "var " src/*.js',
    ...oldVar,
  };
  expect(brief(await verifyShop(chained, keepPrice))).toEqual(['PASS_WITH_ISSUES', 'old-failure']);
  expect(brief(await verifyShop(chained, newVar)).slice(0, 2)).toEqual(['NEEDS_WORK', 'new-diagnostic']);
});

test("a change cannot loosen the base's lint script", async () => {
  expect(brief(await verifyShop(linted, { ...newVar, ...scripts({ lint: 'true', test: runTests }) }))).toEqual([
    'NEEDS_WORK',
    'new-diagnostic',
  ]);
});

test('a lint that cannot run on either side is skipped, never passed', async () => {
  const report = await verifyShop(scripts({ lint: 'no-such-linter', test: runTests }), keepPrice);
  expect(brief(report)).toEqual(['PASS_WITH_ISSUES', 'command-unusable']);
  expect(report.checks.find(({ id }) => id === 'lint')?.status).toBe('skipped');
});

test('tests see what the build wrote, and are skipped when the change breaks it', async () => {
  const built = { [POLICY]: 'commands:\n  build: cp input output\n  test: test -f output\n', input: '' };
  expect(brief(await verifyShop(built, keepPrice))).toEqual(['PASS']);
  const broken = await verifyShop(built, { input: null });
  expect(brief(broken)).toEqual(['NEEDS_WORK', 'command-failed']);
  expect(broken.checks.find(({ id }) => id === 'test')?.status).toBe('skipped');
});

test('a failed install is blamed on the change only if the base installs', async () => {
  const policy = { [POLICY]: 'commands:\n  install: cat needed\n' };
  expect(brief(await verifyShop({ ...policy, needed: '' }, { needed: null }))).toEqual([
    'NEEDS_WORK',
    'install-failed',
  ]);
  expect(brief(await verifyShop(policy, keepPrice))).toEqual(['BLOCKED', 'install-failed']);
});
