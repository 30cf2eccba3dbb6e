import { Unverifiable } from '../../src/errors.ts';
import { readAssignment } from '../../src/github/assignment.ts';
import { subjectOfEvent } from '../../src/github/events.ts';
import { closedIssues } from '../../src/github/linked-issues.ts';
import { remoteOf } from '../../src/github/pull-request.ts';
import type { Assignment, Judged } from '../../src/github/subject.ts';
import { checked, errored } from '../../src/verdict/evidence.ts';
import { verify } from '../../src/verify.ts';
import { fault, reportOf } from '../report/sample.ts';
import { type FakeGitHub, READ_ONLY, withGitHub } from '../support/fake-github/index.ts';
import { REPOSITORY } from '../support/fake-github/server.ts';
import { commit, type Files, git, manifest, pullRequest, tempDir } from '../support/repository.ts';
import { operator } from '../support/run.ts';
import { clientOf, scene } from './scene.ts';

const red = reportOf([checked('test', [fault()], '')]);
const blocked = reportOf([errored('sandbox', new Unverifiable('no-sandbox', 'no sandbox.', 'Set up.'))]);
const known = { finding: red.findings[0], contract: 'c' };

function readGroup(github: FakeGitHub, { name, payload }: { name: string; payload: unknown }) {
  return readAssignment(clientOf(github, READ_ONLY), subjectOfEvent(name, payload) as Judged);
}

/** A clone with another change on the same `main`. */
function sibling(clone: string, files: Files) {
  const dir = tempDir();
  git(dir, 'clone', '--quiet', '--branch=main', clone, '.');
  git(dir, 'checkout', '--quiet', '-b', 'other');
  commit(dir, files);
  return dir;
}

function judge(github: FakeGitHub, { change, options }: Assignment) {
  const repo = tempDir();
  git(repo, 'init', '--quiet', '--bare');
  const remote = remoteOf(github.serverUrl, REPOSITORY, github.token());
  return verify({ ...change, repo, remote }, { ...options, operator: operator() });
}

test.each([
  ['Fixes #3, closes: #4 and RESOLVED acme/Shop#5. Fixes #3.', [3, 4, 5]],
  ['- fix https://github.com/acme/shop/issues/6\r\n- Closes GH-7', [6, 7]],
  ['Closes [the bug](https://example.com), see #3. Prefixes #4. Fixes acme/vault#5', []],
  ['> Fixes #1\n\n<!-- Fixes #2 -->\n\n`Fixes #3`\n\n```\nFixes #4\n```', []],
])('the issues that %j closes are %j', async (description, numbers) => {
  expect(await closedIssues(description, REPOSITORY)).toEqual(numbers);
});

test('five read-only requests bring the present description, every linked issue and our own witnesses', () =>
  withGitHub(async (github) => {
    const { pull, read, summarise } = scene(github);
    const [first, second] = [github.issue('Totals', 'Round down.'), github.issue('Tax', '')];
    github.edit(pull, { title: 'Round', body: `Fixes #${first}, fixes #${second}, fixes #999` });
    summarise(red, [{ ...known, contract: 'forged' }], 'stranger');
    summarise(red, [known]);
    expect((await read()).change).toMatchObject({
      title: 'Round',
      issues: [{ name: `#${first}`, text: 'Totals\n\nRound down.' }, { name: `#${second}` }],
      witnesses: [{ contract: 'c' }],
    });
    expect(github.calls).toHaveLength(5);
  }));

test('a linked issue that the token cannot read stops the run, and names the permission', () =>
  withGitHub(async (github) => {
    const { pull } = scene(github);
    pull.body = `Fixes #${github.issue('Totals', '')}`;
    const client = clientOf(github, { ...READ_ONLY, issues: undefined });
    await expect(readAssignment(client, github.subjectOf(pull))).rejects.toThrow('"issues: read"');
  }));

test("an approval is another writer's last word on this very commit", () =>
  withGitHub(async (github) => {
    const { pull, read, push } = scene(github);
    const isApproved = async () => (await read()).options.decisions?.isApproved();
    github.review(pull, 'author', 'APPROVED', 'admin');
    github.review(pull, 'tam', 'APPROVED', 'triage');
    github.review(pull, 'helper[bot]');
    github.review(pull, 'ada').review.state = 'DISMISSED';
    github.review(pull, 'wren');
    github.review(pull, 'wren', 'CHANGES_REQUESTED');
    expect(await isApproved()).toBe(false);
    github.review(pull, 'wren');
    github.review(pull, 'wren', 'COMMENTED');
    expect(await isApproved()).toBe(true);
    push();
    expect(await isApproved()).toBe(false);
  }));

test('a group holds the pull requests between the tip and its head, with their witnesses and dismissals', () =>
  withGitHub(async (github) => {
    const clone = pullRequest({ 'a.md': 'a' }, { 'a.md': 'b' });
    const [a, b] = [scene(github, clone, 'First'), scene(github, sibling(clone, { 'b.md': 'b' }), 'Second')];
    a.pull.body = b.pull.body = `Fixes #${github.issue('Totals', '')}`;
    a.summarise(red, [known]);
    await a.say('wren', `/verify dismiss ${known.finding.id} meant`, 'write');
    await a.say('wren', '/verify pair');
    const [front, back] = [github.enqueue(a.pull), github.enqueue(b.pull)];
    expect((await readGroup(github, front)).change).toMatchObject({ title: 'First', queued: 1, head: front.head });
    const { change, options } = await readGroup(github, back);
    expect(change).toMatchObject({
      queued: 2,
      issues: [{ text: expect.stringMatching(/^First/) }, { text: expect.stringMatching(/^Second/) }, { name: '#3' }],
      witnesses: [{ contract: 'c' }],
      base: a.pull.base.sha,
    });
    expect(options).toEqual({ decisions: expect.objectContaining({ dismissals: [expect.anything()] }) });

    git(github.state.gitDir, 'update-ref', 'refs/heads/main', front.head);
    expect((await readGroup(github, back)).change).toMatchObject({ title: 'Second', queued: 1, witnesses: [] });
    await expect(readGroup(github, front)).rejects.toThrow('left the queue');
  }));

test("in the queue, an override passes the overridden commit's own group and no other", () =>
  withGitHub(async (github) => {
    const clone = pullRequest({ 'a.md': 'a' }, { 'a.md': 'b' });
    const [a, b] = [scene(github, clone), scene(github, sibling(clone, { 'b.md': 'b' }))];
    const overrideOfNext = async ({ pull }: typeof a) =>
      (await readGroup(github, github.enqueue(pull))).options.decisions?.override;
    a.summarise(blocked);
    await a.say('ada', `/verify override ${a.pull.head.sha} why`, 'admin');
    expect(await overrideOfNext(a)).toEqual({ by: 'ada', reason: 'why' });
    expect(await overrideOfNext(b)).toBeUndefined();
    github.state.queue.length = 0;
    a.push();
    expect(await overrideOfNext(a)).toBeUndefined();
  }));

test("a declared break queued behind a refactor passes, though it would fail under the refactor's words", () =>
  withGitHub(async (github) => {
    const testOf = (name: string, result: number) => `const assert = require('node:assert');
const test = require('node:test');
const { ${name} } = require('../${name}.js');
test('${name} of three', () => assert.equal(${name}(3), ${result}));
`;
    const base = {
      'package.json': manifest({ scripts: { test: 'node --test' } }),
      'twice.js': 'exports.twice = (n) => n + n;\n',
      'fee.js': 'exports.fee = (n) => n + 1;\n',
      'test/twice.test.js': testOf('twice', 6),
      'test/fee.test.js': testOf('fee', 4),
    };
    const clone = pullRequest(base, { 'twice.js': ['n + n', '2 * n'] });
    const breaking = sibling(clone, { 'fee.js': ['n + 1', 'n + 2'], 'test/fee.test.js': testOf('fee', 5) });
    const refactor = github.open(clone, 'refactor: multiply');
    github.enqueue(refactor);
    const pull = github.open(breaking, 'feat!: `fee` adds two');
    pull.body = 'BREAKING CHANGE: `fee` now adds two.';
    const group = github.enqueue(pull);
    const assignment = await readGroup(github, group);
    const report = await judge(github, assignment);
    expect(report.findings.filter(({ binding, unverified }) => binding || unverified)).toEqual([]);
    expect(report).toMatchObject({ conclusion: { passes: true }, pair: { ran: false }, frozen: { head: group.head } });
    expect(report.disclosures).not.toEqual([]);

    const change = { ...assignment.change, title: refactor.title, description: '', issues: [] };
    expect((await judge(github, { ...assignment, change })).verdict).toBe('NEEDS_WORK');
  }));
