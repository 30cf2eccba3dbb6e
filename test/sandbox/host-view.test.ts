import { hostView } from '../../src/sandbox/host-view.ts';
import { tempDir, writeFiles } from '../support/repository.ts';

test("a toolchain shows the Go that its bin links to, as conda's does, and not its credentials", () => {
  const root = tempDir();
  writeFiles(root, { 'go/bin/go': '', 'bin/go': { link: '../go/bin/go' }, 'credentials.toml': '' });
  const shown = hostView([], [], { PATH: `${root}/bin` }).args.filter((word) => word.startsWith(root));
  expect([...new Set(shown)]).toEqual([`${root}/bin`, `${root}/go`]);
});
