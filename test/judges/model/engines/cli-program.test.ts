import fs from 'node:fs';
import path from 'node:path';
import { findProgram, networkVariables } from '../../../../src/judges/model/engines/cli-program.ts';

test('finds a program only in an absolute folder of PATH, and otherwise says how to install it', () => {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(process.env.PAIR_VERIFY_TEST_ROOT as string, 'bin-')));
  fs.writeFileSync(path.join(dir, 'tool'), '', { mode: 0o755 });
  expect(findProgram('tool', 'tool-package', { PATH: dir })).toBe(path.join(dir, 'tool'));
  for (const PATH of [path.relative('.', dir), undefined]) {
    expect(() => findProgram('tool', 'tool-package', { PATH })).toThrow('npm install --global tool-package');
  }
});

test('passes on the proxy and no other variable, and keeps the tool server off it', () => {
  expect(networkVariables({ HTTPS_PROXY: 'http://proxy.test', NO_PROXY: 'inner.test', GITHUB_TOKEN: 'x' })).toEqual({
    HTTPS_PROXY: 'http://proxy.test',
    NO_PROXY: 'inner.test,127.0.0.1',
    no_proxy: 'inner.test,127.0.0.1',
  });
});
