import { toolFor } from '../../../src/workspace/install/managers.ts';
import { parsePackage } from '../../../src/workspace/install/project.ts';

test.each([
  ['6.32.4', '^7'],
  ['7.27.0', '^7'],
  ['8.3.0', '^8'],
  ['8.3.1', '8.3.1'],
  ['10.1.0', '10.1.0'],
])('a pin of pnpm %s is served by %s, whose requests work on Node 20', (pinned, version) => {
  const project = { manager: 'pnpm' as const, pinned, root: parsePackage('.'), workspaces: [] };
  expect(toolFor(project, '', new Map(), 20)?.versions[0]).toBe(version);
});
