import { Unverifiable } from '../../src/errors.ts';
import { errored, skipped } from '../../src/verdict/evidence.ts';
import { decided, fault, reportOf } from '../report/sample.ts';
import { WRITE, withGitHub } from '../support/fake-github/index.ts';
import { opened } from './opened.ts';

const REVIEW = 'POST /pulls/:number/reviews';
const MAY_RESOLVE = { permissions: { ...WRITE, contents: 'write' as const } };
const at = (line: number, overrides = {}) =>
  fault({ rule: `rule-${line}`, message: `Line ${line} is wrong.`, line, witness: undefined, ...overrides });
const bannerOf = ({ body }: { body: string }) => body.split('\n')[2];

test('findings in the diff go into one review, and those outside it stay in the summary', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github);
    const outside = [at(7), at(26), at(2, { path: 'src/untouched.js' }), at(4, { line: undefined })];
    expect(await post(await reporting([at(6), at(27), ...outside]))).toEqual([]);
    expect(inline.map(({ line }) => line)).toEqual([6, 27]);
    expect(github.calls.filter((call) => call.startsWith('POST /pulls'))).toEqual([REVIEW]);
    for (const { message } of outside) expect(github.state.comments[0].body).toContain(message);
  }));

test('the lines beside a deletion and those of a new file are in the diff, and a deleted file has none', () =>
  withGitHub(async (github) => {
    const lines = [...'abcdefghijkl'].map((letter) => `${letter}\n`).join('');
    const base = { 'cut.js': lines, 'gone.js': 'gone\n' };
    const head = { 'cut.js': lines.replace('f\n', ''), 'gone.js': null, 'né w.js': 'new\n' };
    const { post, reporting, inline } = opened(github, { change: [base, head] });
    const cut = [2, 3, 8, 9].map((line) => at(line, { path: 'cut.js' }));
    await post(await reporting([...cut, at(1, { path: 'gone.js' }), at(1, { path: 'né w.js' })]));
    expect(inline.map(({ path, line }) => `${path}:${line}`)).toEqual(['cut.js:3', 'cut.js:8', 'né w.js:1']);
  }));

test('a fix is a suggestion on its own lines, unless they span two hunks', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github);
    const fix = (startLine: number, endLine: number) => ({ fix: { startLine, endLine, text: 'return 0;' } });
    await post(await reporting([at(3, fix(2, 4)), at(30, fix(5, 30))]));
    expect(inline).toMatchObject([
      { start_line: 2, line: 4, body: expect.stringContaining('```suggestion\nreturn 0;\n```') },
      { line: 30, body: expect.stringContaining('```text\nreturn 0;\n```') },
    ]);
    expect(inline[1].start_line).toBeUndefined();
  }));

test('a comment that GitHub refuses does not lose the others', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github);
    const report = await reporting([at(3), at(15), at(30)]);
    report.files[0].diffLines = [{ from: 1, to: 60 }];
    expect(await post(report)).toEqual([]);
    expect(inline.map(({ line }) => line)).toEqual([3, 30]);
    expect(github.faults.splice(0)).toEqual(Array(2).fill(expect.stringContaining('Line 15')));
  }));

test('no comment is repeated by a second run, or by a push that moves its line', () =>
  withGitHub(async (github) => {
    const { post, push, reporting, inline } = opened(github);
    await post(await reporting([fault()]));
    await post(await reporting([fault()]));
    push();
    await post(await reporting([fault({ line: 30 }), at(5)]));
    expect(inline.map(({ line }) => line)).toEqual([3, 5]);
  }));

test.concurrent.each([true, false])('a 502 (the review landed: %s) leaves one comment', (lands) =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github);
    github.upsets.push({ route: REVIEW, status: 502, lands });
    expect(await post(await reporting([fault()]))).toEqual([]);
    expect(inline).toHaveLength(1);
  }),
);

test('a run posts its first 20 findings, and posts no more when it is repeated', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github, { change: [{}, { 'src/total.js': 'x\n'.repeat(30) }] });
    const report = await reporting(Array.from({ length: 30 }, (_, n) => at(n + 1)));
    await post(report);
    await post(report);
    expect(inline).toHaveLength(20);
  }));

test("a stranger's copy of our comment is not ours, and ours is found on the second page", () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github);
    await post(await reporting([fault()]));
    const [ours] = inline.splice(0);
    inline.push(...Array.from({ length: 120 }, (_, n) => ({ ...ours, id: 1000 + n, login: 'stranger' })));
    const others = structuredClone(inline);
    await post(await reporting([fault()]));
    await post(await reporting([]));
    expect(inline).toEqual([...others, expect.objectContaining({ body: expect.stringContaining('**Resolved.**') })]);
  }));

test('a thread is resolved when its witness holds, reopened when the fault returns, and marked when dismissed', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github, MAY_RESOLVE);
    const red = await reporting([], [fault()]);
    const { id } = red.findings[0];
    await post(red);
    const { body } = inline[0];

    await post({ ...(await reporting([])), resolved: [id] });
    expect(inline).toMatchObject([{ resolved: true, body: expect.stringContaining('Its witness holds on') }]);
    await post(red);
    expect(inline).toMatchObject([{ resolved: false, body }]);
    await post(await decided(red, { dismissals: [{ id, by: 'maintainer', reason: 'agreed with @team' }] }));
    expect(inline).toMatchObject([{ resolved: true }]);
    expect(bannerOf(inline[0])).toBe('➖ **Dismissed.** maintainer dismissed it: agreed with `@team`');
  }));

test('a token that may not resolve threads still marks the comment', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github);
    await post(await reporting([fault()]));
    expect(await post(await reporting([]))).toEqual([]);
    expect(inline).toMatchObject([{ resolved: false, body: expect.stringContaining('It is no longer found on') }]);
  }));

test('a thread that a person resolved stays resolved while nothing changes', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github, MAY_RESOLVE);
    await post(await reporting([fault()]));
    inline[0].resolved = true;
    await post(await reporting([fault()]));
    expect(inline[0].resolved).toBe(true);
  }));

test('a finding stays open through runs that could not have found it', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github);
    const resolved = () => inline.map((comment) => bannerOf(comment).includes('Resolved'));
    await post(await reporting([at(3)], [at(30)]));
    await post(reportOf([errored('test', new Unverifiable('no-sandbox', 'no sandbox.', 'Set up.'))], []));
    await post(reportOf([{ ...skipped('test', 'the build failed'), observations: [at(50)] }]));
    expect(resolved()).toEqual([false, false]);
    await post(await reporting([]));
    expect(resolved()).toEqual([true, false]);
    await post(await reporting([], []));
    expect(resolved()).toEqual([true, true]);
  }));

test('a superseded commit neither posts nor resolves a comment', () =>
  withGitHub(async (github) => {
    const { post, push, reporting, inline } = opened(github);
    await post(await reporting([at(3)]));
    const before = structuredClone(inline);
    github.upsets.push({ route: 'POST /graphql', first: push });
    expect(await post(await reporting([at(30)]))).toEqual([]);
    expect(inline).toEqual(before);
  }));

test('threads that cannot be read cost neither the summary nor a repeated comment', () =>
  withGitHub(async (github) => {
    const { post, reporting, inline } = opened(github);
    github.upsets.push({ route: 'POST /graphql', status: 404 }, { route: 'POST /graphql', status: 404 });
    expect(await post(await reporting([fault()]))).toMatchObject([{ what: 'inline comments', forbidden: false }]);
    expect([github.state.comments.length, inline.length]).toEqual([1, 0]);
  }));
