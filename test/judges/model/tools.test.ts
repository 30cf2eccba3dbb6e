import { judgeTools } from '../../../src/judges/model/tools.ts';
import { githubToken, privateKey } from '../../secrets/samples.ts';
import { pullRequest, writeFiles } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

const key = privateKey();
const keyLine = key.split('\n')[3];

function withTools(work: (call: (name: string, input: object) => Promise<string>) => Promise<void>) {
  const base = {
    '.github/pair-verify.yml': 'sandbox:\n  env: [SHOP_URL]\n',
    'src/a.js': 'one\nold\nthree\n',
    'src/deep/long.txt': 'filler text\n'.repeat(5000),
    'key.pem': key,
    'token.txt': githubToken(),
    link: { link: 'src/a.js' },
  };
  const repo = pullRequest(base, { 'src/a.js': ['old', 'new'] });
  writeFiles(repo, { 'src/a.js': 'uncommitted' });
  return withContext(
    repo,
    (context) => {
      const tools = judgeTools(context);
      return work(async (name, input) => `${await tools.find((tool) => tool.name === name)?.run(input)}`);
    },
    { variables: { SHOP_URL: 'for-own-commands' } },
  );
}

test('reads, searches and lists either commit, and says what it cut', () =>
  withTools(async (call) => {
    const read = (path: string, startLine: number | null = null, endLine: number | null = null, side = 'head') =>
      call('read_file', { side, path, startLine, endLine });
    expect(await read('./src/a.js', 2)).toBe('   2  |new\n   3  |three\n');
    expect(await read('src/a.js', 2, 2, 'base')).toBe('   2  |old\n');
    expect(await read('src/a.js', 9)).toContain('The file has 3 lines');
    expect(await read('src/deep/long.txt')).toMatch(/1263 {2}\|filler text\n\[Cut: .*startLine 1264\]\n$/);
    expect(await read('link')).toContain('no regular file');
    expect(await read('key.pem', 4, 4)).toBe('   4  |[masked]\n');
    expect(await read('src/a.js', 1, 1, 'left')).toContain('Wrong input');

    expect(await call('search', { side: 'base', text: 'old' })).toContain('src/a.js:2:old\n');
    expect(await call('search', { side: 'head', text: 'n.w' })).toBe('No match.');
    expect(await call('search', { side: 'head', text: keyLine })).toBe('No match.');
    expect(await call('search', { side: 'head', text: 'filler' })).toContain('[Cut: 100 of 5000 matches');

    expect(await call('list_files', { side: 'head', folder: 'src/' })).toBe('src/a.js\nsrc/deep/ (1)\n');
    expect(await call('list_files', { side: 'head', folder: null })).toContain('link\nsrc/ (2)\n');
    expect(await call('list_files', { side: 'head', folder: 'sr' })).toContain('no such folder');
  }));

test("a probe runs on both sides without the policy's variables, and its output is masked and capped", () =>
  withTools(async (call) => {
    const files = [{ path: './p.sh', content: 'cat token.txt; echo " <$SHOP_URL>"; grep new src/a.js' }];
    expect(await call('run_probe', { files, command: 'sh p.sh' })).toBe(
      '=== base: exit code 1\n[masked] <>\n\n=== head: exit code 0\n[masked] <>\nnew\n',
    );
    expect(await call('run_probe', { files: [], command: 'cat src/deep/long.txt' })).toContain('[Cut: 54000 char');
    const outside = [{ path: '../p.sh', content: '' }];
    expect(await call('run_probe', { files: outside, command: 'true' })).toContain('inside the repository');
  }));

test('there is no probe without a sandbox', async () => {
  const names = await withContext(
    pullRequest({}, { a: 'a' }),
    async (context) => judgeTools(context).map(({ name }) => name),
    { sandbox: false },
  );
  expect(names).toEqual(['read_file', 'search', 'list_files']);
});
