import fc from 'fast-check';
import { parse } from 'shell-quote';
import { runnable } from '../../../src/gates/claims/runnable.ts';
import { parsePackage } from '../../../src/workspace/install/project.ts';

const scripts = {
  test: 'jest',
  'test:ci': 'jest --ci',
  'format:check': 'prettier --check .',
  types: 'tsc --noEmit',
  tidy: 'npm run types || npm run mend',
  mend: 'eslint --fix .',
  deploy: 'true',
  'test:watch': 'true',
  site: 'vite',
};
const project = {
  manager: 'npm' as const,
  root: parsePackage('.', JSON.stringify({ scripts, devDependencies: { jest: '1' } })),
  workspaces: [parsePackage('api', JSON.stringify({ name: '@shop/api', scripts: { test: 'jest' } }))],
};

function started(line: string) {
  const { run, refusal } = runnable(line, project);
  return refusal ? undefined : run;
}

test.each([
  ['npm run test', 'npm test'],
  ['yarn test:ci', 'npm run test:ci'],
  ['npm run -s format:check', 'npm run format:check'],
  ['npm test -- -t "two words"', "npm test -- -t 'two words'"],
  ['tsc --noEmit', 'npm run types'],
  ['npx jest test/a.test.js', 'npx --no-install jest test/a.test.js'],
  ['node --test test/a.test.js', 'node --test test/a.test.js'],
  ['pnpm --filter @shop/api test', '(cd ./api && npm test)'],
])('%s runs as %s', (line, run) => {
  expect(started(line)).toBe(run);
});

test.each([
  'npm ci',
  'yarn install',
  'npm publish',
  'npm run deploy',
  'npm run test:watch',
  'npm run tidy',
  'npm run site',
  'npm run missing',
  'npm run constructor',
  'npm test -- --watch',
  'npm test -- -u',
  'npm test && echo done',
  'npm test | tail',
  'CI=1 npm test',
  'npx mocha',
  'npx cowsay',
  'node script.js',
  'node --test --import ./setup.js',
  'node --test ../other',
  'make check',
  'pytest',
])('%s is not run', (line) => {
  expect(started(line)).toBeUndefined();
});

test('whatever follows a script reaches the shell as plain words', () => {
  const piece = fc.constantFrom(...'a ;&|$`\'"\\()*?[]<>\n#~', ' -- ', ' -t ', 'test/a.js');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const words = parse(started(`npm test ${pieces.join('')}`) ?? 'npm test', () => ({ op: 'variable' }));
      expect(words.slice(0, 2)).toEqual(['npm', 'test']);
      expect(words.filter((word) => typeof word !== 'string')).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
