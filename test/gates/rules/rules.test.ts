import { criteriaGate } from '../../../src/gates/checks/criteria.ts';
import { RULES } from '../../../src/gates/rules/rules.ts';
import { openPanel } from '../../../src/judges/model/panel.ts';
import { parsePolicy } from '../../../src/policy/parse.ts';
import { verify } from '../../../src/verify.ts';
import * as fee from '../../judges/model/subject.ts';
import { githubToken, privateKey } from '../../secrets/samples.ts';
import { type Files, manifest, pullRequest } from '../../support/repository.ts';
import { operator, withContext } from '../../support/run.ts';
import { scriptedJudge } from '../../support/scripted-judge.ts';
import { POLICY } from '../../support/shop.ts';

async function ruling(rule: string, policy: object, base: Files, head: Files) {
  const { observations } = await withContext(
    pullRequest({ [POLICY]: JSON.stringify(policy), ...base }, head),
    RULES[rule],
  );
  return observations.map(({ effect, rule, path, line }) => [effect, rule, path, line].filter(Boolean).join(' '));
}

test.each([
  ['\uFEFF# Answer\r\n\r\n## 1. SCOPE delivered\r\n\r\n### Core\r\n\r\nAll.\r\n', []],
  ['## Scope\n\n<!-- Fill in. -->\n\n## Next\n\nText.', ['binding required-section ANSWER.md']],
  ['```\n## Scope\nText\n```\n\n## Telescope\n\nText.', ['binding required-section ANSWER.md']],
])('the required section in %j gives %j', async (text, expected) => {
  expect(
    await ruling('require', { require: { path: 'ANSWER.md', sections: 'Scope' } }, {}, { 'ANSWER.md': text }),
  ).toEqual(expected);
});

describe('a forbidden pattern', () => {
  test('binds on added lines of its paths, and nowhere else', async () => {
    const policy = { forbid: { pattern: 'log\\($', paths: 'src/' } };
    const head: Files = { 'src/a.js': 'log(\nok\r\nmy.log(\r\n', 'tool.js': 'log(\n' };
    expect(await ruling('forbid', policy, { 'src/a.js': 'log(\n' }, head)).toEqual([
      'binding forbidden-pattern src/a.js 3',
    ]);
  });

  test('ends on a line that would hang a backtracking engine', async () => {
    expect(await ruling('forbid', { forbid: '^(a+)+$' }, {}, { a: `${'a'.repeat(50_000)}!\naaa\n` })).toEqual([
      'binding forbidden-pattern a 2',
    ]);
  });

  test('must be valid', () => {
    expect(parsePolicy("forbid:\n  - ok\n  - '(a'").problem).toMatchObject({
      line: 3,
      message: expect.stringContaining('RE2'),
    });
  });
});

test('only packages that are new to the repository, and not its own, count against the limit', async () => {
  const base = { 'package.json': manifest({ devDependencies: { old: '1' } }) };
  const adding = (more: object) => ({
    'p/package.json': manifest({ name: 'p', dependencies: { old: '2', subject: '*', one: '1', ...more } }),
  });
  expect(await ruling('dependencies', { maxNewDependencies: 1 }, base, adding({}))).toEqual([]);
  expect(await ruling('dependencies', { maxNewDependencies: 1 }, base, adding({ old: 'npm:two@1' }))).toEqual([
    'binding too-many-dependencies p/package.json',
  ]);
});

describe('a command that must pass', () => {
  const script = (check: string) => ({ 'package.json': manifest({ scripts: { check } }) });
  const mustPass = (base: Files, head: Files) => ruling('must-pass', { mustPass: 'npm run check' }, base, head);

  test('binds though the base fails it, and though the change empties its script', async () => {
    expect(await mustPass(script('exit 1'), { a: '' })).toEqual(['binding must-pass']);
    expect(await mustPass(script('exit 1'), script('true'))).toEqual(['binding must-pass']);
  });

  test('may have its script follow a removed file', async () => {
    expect(
      await mustPass(
        { ...script('node old.js'), 'old.js': '1' },
        { ...script('node new.js'), 'old.js': null, 'new.js': '2' },
      ),
    ).toEqual([]);
  });
});

describe('a secret', () => {
  const [token, key] = [githubToken(), privateKey()];

  test('binds at its line, unless it was only moved, is ignored, or is a test key', async () => {
    expect(await ruling('secrets', {}, {}, { 'a.sh': 'a\n', 'b.sh': `\nT=${token}\n`, 'id.pem': key })).toEqual([
      'binding secret-added b.sh 2',
      'binding secret-added id.pem 1',
    ]);
    expect(await ruling('secrets', {}, { 'old.sh': token }, { 'new.sh': `T=${token}\n`, 'test/id.pem': key })).toEqual(
      [],
    );
    expect(await ruling('secrets', { secrets: { ignore: '*.sh' } }, {}, { 'b.sh': token })).toEqual([]);
  });

  test("is masked in all of the report, and so is an operator's variable", async () => {
    const policy = 'commands:\n  test: test ! -e key || { cat key; echo "$GIVEN"; exit 1; }\nsandbox: { env: GIVEN }';
    const repo = pullRequest({ [POLICY]: policy }, { key: token });
    const report = await verify(
      { repo, title: `Use ${token}` },
      { operator: operator({ variables: { GIVEN: 'dummy-value-1' } }) },
    );
    expect(report.findings).toMatchObject([
      { rule: 'command-failed', output: expect.stringContaining('[masked]') },
      { rule: 'secret-added' },
    ]);
    expect(JSON.stringify(report)).not.toMatch(new RegExp(`${token}|dummy-value-1`));
  });
});

describe('a criterion', () => {
  const criterion = 'Parcels of 20 pay the high fee';
  const repo = pullRequest(fee.base(`checks: { name: fees, criterion: ${criterion} }`), fee.head);
  const breach = fee.finds({ kind: 'broken-promise', clause: criterion }).review;
  const says = (status: string) => ({ findings: [], clauses: [{ text: criterion, status, evidence: 'fee.sh:1' }] });

  test.each([
    ['no model', undefined, 'skipped', []],
    ['a model that finds it met', says('met'), 'passed', []],
    ['a model that only says that it is unmet', says('unmet'), 'skipped', ['advice']],
    ['a reproduced breach', breach, 'failed', ['binding']],
  ])('with %s', async (_, review, status, effects) => {
    const model = review && openPanel({ primary: scriptedJudge(_, { review }) }).primary;
    const { checks, observations } = await withContext(repo, (context) => criteriaGate({ ...context, model }));
    expect([checks, observations.map(({ effect }) => effect)]).toMatchObject([[{ id: 'check:fees', status }], effects]);
  });
});
