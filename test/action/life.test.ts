import { addRun } from '../support/fake-github/actions-routes.ts';
import { withGitHub } from '../support/fake-github/index.ts';
import { deliver } from '../support/fake-github/runner.ts';
import { commit, manifest, pullRequest } from '../support/repository.ts';

const SOUND = 'return prices.reduce((sum, price) => sum + price, 0);';
const FAULTY = 'return prices.reduce((sum, price) => sum + price);';
const MENDED = 'return prices.reduce((all, price) => all + price, 0);';
const base = {
  '.github/pair-verify.yml': 'protect: LICENSE\n',
  LICENSE: 'MIT',
  'package.json': manifest({ type: 'module', exports: './total.js', scripts: { test: 'node --test' } }),
  'total.js': `/** @param {number[]} prices */\nexport function total(prices) {\n  ${SOUND}\n}\n`,
  'total.test.js': `import assert from 'node:assert';
    import test from 'node:test';
    import { total } from './total.js';
    test('adds the prices', () => assert.equal(total([1, 2]), 3));`,
};

test(
  'the life of a pull request: red, mended, paired, dismissed, queued, and then one from a fork',
  () =>
    withGitHub(async (github) => {
      const { state, calls } = github;
      const clone = pullRequest(base, { 'total.js': [SOUND, FAULTY] });
      const pull = github.open(clone, 'refactor: shorten total');
      const summaries = () => state.comments.filter(({ body }) => body.startsWith('<!-- pair-verify:summary'));
      async function counted(webhook: { name: string; payload: object }) {
        calls.length = 0;
        const job = await deliver(github, pull, webhook);
        expect(calls.length).toBeLessThanOrEqual(15);
        return job;
      }
      /** The comment's job starts the run again, and GitHub gives that run its old payload. */
      async function command(text: string, webhook: { name: string; payload: object }) {
        const run = addRun(state, pull);
        expect(await deliver(github, pull, github.comment(pull, 'ada', text, 'write'))).toMatchObject({ exitCode: 0 });
        expect(run).toMatchObject({ status: 'queued', run_attempt: 2 });
        return counted(webhook);
      }

      const red = await counted(github.pullEvent('opened', pull));
      expect(red).toMatchObject({ exitCode: 1, outputs: { verdict: 'NEEDS_WORK', lift: 'true' } });
      expect(red.outputs['wall-ratio']).toBe(`${red.report.wallRatio}`);
      expect(state.checkRuns).toMatchObject([
        { name: 'Pair Verify / solo', head_sha: pull.head.sha, conclusion: 'success' },
        { name: 'Pair Verify / pair', conclusion: 'failure', annotations: [{ path: 'total.js', start_line: 3 }] },
      ]);
      const [{ id, body }] = summaries();
      expect(body).toContain('input  total([])');

      commit(clone, { 'total.js': [FAULTY, MENDED] });
      const mended = github.push(clone, pull);
      const green = await counted(mended);
      expect(green).toMatchObject({ exitCode: 0, commands: [], report: { resolved: [red.report.findings[0].id] } });
      expect(summaries()).toMatchObject([{ id, body: expect.stringContaining('Pair Verify · PASS') }]);

      const paired = await command('/verify pair', mended);
      expect(paired).toMatchObject({ exitCode: 0, report: { mode: 'pair', pair: { ran: true } } });

      commit(clone, { LICENSE: 'Other', 'total.js': [MENDED, SOUND] });
      const relicensed = github.push(clone, pull);
      const held = await counted(relicensed);
      expect(held.exitCode).toBe(1);
      const dismissed = await command(`/verify dismiss ${held.report.findings[0].id} agreed with legal`, relicensed);
      expect(dismissed.exitCode).toBe(0);
      expect(summaries()).toMatchObject([{ id, body: expect.stringContaining('agreed with legal') }]);

      const group = github.enqueue(pull);
      const queued = await counted(group);
      expect(queued).toMatchObject({ exitCode: 0, report: { frozen: { head: group.head } } });
      expect(queued.report.findings).toContainEqual(
        expect.objectContaining({ dismissed: { by: 'ada', reason: 'agreed with legal' } }),
      );

      commit(clone, { LICENSE: 'MIT', 'total.js': [SOUND, 'return prices.length;'] });
      const forked = github.open(clone);
      github.fork(forked);
      const posted = [state.comments.length, state.checkRuns.length];
      const stranger = await deliver(github, forked, github.pullEvent('opened', forked));
      expect(stranger).toMatchObject({ exitCode: 1, summary: expect.stringContaining('adds the prices') });
      expect([state.comments.length, state.checkRuns.length]).toEqual(posted);
    }),
  400_000,
);
