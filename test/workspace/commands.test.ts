import { type Files, manifest, pullRequest } from '../support/repository.ts';
import { withContext } from '../support/run.ts';

async function detect(files: Files) {
  const commands = await withContext(pullRequest(files, {}), async ({ workspace }) => workspace.commands);
  return Object.fromEntries(Object.entries(commands).map(([name, { run }]) => [name, run]));
}
const scripts = (given: object, fields = {}) => ({ 'package.json': manifest({ scripts: given, ...fields }) });

test.each([
  [
    'npm by default',
    scripts({ build: 'a', 'type-check': 'b', test: 'c' }),
    { build: 'npm run build', typecheck: 'npm run type-check', test: 'npm test' },
  ],
  ['pnpm by its lock file', { ...scripts({ test: 'a' }), 'pnpm-lock.yaml': '' }, { test: 'pnpm test' }],
  ['yarn by the manifest', scripts({ lint: 'a' }, { packageManager: 'yarn@1.22.22' }), { lint: 'yarn run lint' }],
  ["nothing in npm's placeholder", scripts({ test: 'echo "Error: no test specified" && exit 1' }), {}],
  ['nothing in a broken manifest', { 'package.json': '{' }, {}],
  ['no lint where the tests call it', scripts({ lint: 'a', test: 'npm run lint && b' }), { test: 'npm test' }],
  ['Go', { 'go.mod': '' }, { install: 'go mod download', build: 'go build ./...', test: 'go test ./...' }],
  [
    "the policy's word first",
    { ...scripts({ lint: 'a', test: 'b' }), '.github/pair-verify.yml': 'commands: { lint: false, test: make }' },
    { test: 'make' },
  ],
])('finds %s', async (_, files, expected) => {
  expect(await detect(files)).toEqual(expected);
});
