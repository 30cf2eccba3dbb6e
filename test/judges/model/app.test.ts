import { pullRequest } from '../../support/repository.ts';
import { scriptedJudge } from '../../support/scripted-judge.ts';
import { brief } from '../../support/shop.ts';
import { base, finds, head, judged } from './subject.ts';

const SERVER =
  "require('http').createServer((_, r) => r.end(require('child_process').execSync('sh fee.sh 20'))).listen(process.env.PORT);";
const SCRIPT = "import assert from 'assert'; assert.equal(await (await fetch(process.env.APP_URL)).json(), 9);";

test('a model is told of the app, and its probe and its witness get it', async () => {
  const witness = { files: [{ path: 'w.mjs', content: SCRIPT }], command: 'node w.mjs' };
  let probed = '';
  async function review({ tools }) {
    probed = await tools.find(({ name }) => name === 'run_probe').run(witness);
    return finds({ witness }).review;
  }
  const primary = scriptedJudge('a', { review });
  const repo = pullRequest({ ...base('app: { start: node server.js }'), 'server.js': SERVER }, head);
  const report = await judged({ primary }, { repo });
  expect(primary.asked[0]?.context).toContain('It starts with: node server.js');
  expect(probed).toMatch(/base: exit code 0.*head: exit code 1.*4 == 9/s);
  expect(brief(report)).toEqual(['NEEDS_WORK', 'model-regression']);
  expect(report.findings[0]?.witness).toMatchObject({ app: true, head: expect.stringContaining('4 == 9') });
});
