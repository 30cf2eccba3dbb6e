import { reader } from '../../../src/judges/reader/reader.ts';
import { type Files, manifest, pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

const PAY = 'export function pay() {\n  try {\n    charge();\n  } catch {}\n}\n';

function read(base: Files, head: Files, title?: string) {
  return withContext(pullRequest({ 'package.json': manifest({}), ...base }, head, title), reader);
}

async function findings(base: Files, head: Files) {
  const { observations } = await read(base, head);
  return observations.map(({ rule, path, key }) => `${rule} ${path} ${key}`);
}

test('a fault on an added line is advice, and the check passes', async () => {
  const { checks, observations } = await read({}, { 'index.js': PAY });
  expect(checks).toMatchObject([{ id: 'reader', status: 'passed' }]);
  expect(observations).toMatchObject([{ rule: 'error-swallowed', effect: 'advice', path: 'index.js', line: 4 }]);
});

test('old, re-indented and moved code is not new, but a further copy is', async () => {
  const other = (name: string) => PAY.replace('pay', name).replace('charge', `${name}Now`);
  const base = { 'a/index.js': PAY, 'b/index.js': other('ship') + other('pack'), 'c/index.js': 'run();\n' };
  const head = {
    'a/index.js': `${PAY.replaceAll('  ', '\t')}${PAY.replace('pay', 'payAgain')}`,
    'b/index.js': `run();\n${other('ship')}`,
    'c/index.js': `run();\n${other('pack')}`,
  };
  expect(await findings(base, head)).toEqual(['error-swallowed a/index.js payAgain']);
});

test('a handler that the change emptied is new', async () => {
  const handled = PAY.replace('{}', '{\n    report();\n  }');
  expect(await findings({ 'index.js': handled }, { 'index.js': ['    report();\n', ''] })).toHaveLength(1);
});

test('an import is undeclared only when no manifest, workspace or alias explains it', async () => {
  const base = {
    'package.json': manifest({ devDependencies: { hoisted: '1', '@types/estree': '1' } }),
    'app/package.json': manifest({ name: 'app', peerDependencies: { near: '1' } }),
    'lib/package.json': manifest({ name: 'sibling', dependencies: { theirs: '1' } }),
    'app/tsconfig.json': '// Paths\n{ "compilerOptions": { "baseUrl": "src", "paths": { "@ui/*": ["ui/*"] } } }',
    'app/vite.config.js': "export default { resolve: { alias: { assets: '/src/img' } } };",
    'app/src/models/cart.ts': '',
    'app/src/env.d.ts': "declare module 'injected';",
  };
  const names = [
    'hoisted',
    'near/deep',
    'app',
    'sibling',
    '@ui/button',
    'assets/a',
    'models/cart',
    'injected',
    'theirs',
  ];
  const source = `import type { Node } from 'estree';\n${names.map((name) => `import '${name}';\n`).join('')}`;
  expect(await findings(base, { 'app/src/a.ts': source })).toEqual(['undeclared-import app/src/a.ts theirs']);
});

test('an export is unused only when no file, entry point or framework takes it', async () => {
  const exporting = (...names: string[]) => names.map((name) => `export function ${name}() {}\n`).join('');
  const head = {
    'src/shop.ts': `export * from './prices.js';\nimport { used } from './inner.js';\nused();\n${exporting('open')}`,
    'src/prices.ts': exporting('price'),
    'src/inner.ts': exporting('used', 'forgotten'),
    'src/pages/home.ts': exporting('getStaticProps'),
    'test/helpers.ts': exporting('spare'),
  };
  const base = { 'package.json': manifest({ exports: { import: './dist/shop.js' } }) };
  expect(await findings(base, head)).toEqual(['unused-code src/inner.ts forgotten']);
});

test('a method that only throws is a stub unless its class is extended', async () => {
  const owner = (name: string) => `export class ${name} { load${name}() { throw new Error('not implemented'); } }\n`;
  const source = `${owner('Store')}${owner('Cart')}export class Disk extends Store {}\n`;
  expect(await findings({}, { 'index.js': source })).toEqual(['stub-left index.js loadCart']);
});

test('a rule shows five findings and counts the rest', async () => {
  const source = Array.from({ length: 7 }, (_, n) => PAY.replace('pay', `pay${n}`)).join('');
  const { observations, notes } = await read({}, { 'index.js': source });
  expect(observations).toHaveLength(5);
  expect(notes).toEqual(['The reader shows 5 of its 7 error-swallowed findings.']);
});

test('files that it cannot examine are named, and the check does not pass on them', async () => {
  const { checks, observations, notes } = await read(
    {},
    {
      'broken.js': 'function (',
      'huge.js': 'run();\n'.repeat(200_000),
      'made.js': `// @generated\n${PAY}`,
      'tool.py': 'pass\n',
      'vendor/pay.js': PAY,
    },
  );
  expect([checks[0]?.status, observations]).toEqual(['skipped', []]);
  expect(notes?.join('\n')).toMatch(/huge\.js: larger.*\n.*broken\.js: .*\n.*made\.js: gen.*\n.*tool\.py/);
});

test('a declared break is disclosed even when no script changed', async () => {
  const { checks, disclosures } = await read({}, { 'README.md': '# Shop\n' }, 'feat!: need Node 22');
  expect(checks).toMatchObject([{ status: 'skipped', reason: expect.stringContaining('no JavaScript') }]);
  expect(disclosures).toEqual([{ kind: 'declared-break', path: '', message: 'feat!: need Node 22' }]);
});

test('a plain removal is disclosed only when it takes an export away', async () => {
  const title = 'Remove `pay`\n\nDelete `scratch` too.';
  const { disclosures } = await read({ 'index.js': `${PAY}let scratch;\n` }, { 'index.js': '\n' }, title);
  expect(disclosures).toEqual([{ kind: 'declared-break', path: 'index.js', message: 'Remove `pay`' }]);
});

test('a chain of twenty thousand calls is read to its end', async () => {
  const source = `require('pad')${'\n.next()'.repeat(20_000)};`;
  expect(await findings({}, { 'index.js': source })).toEqual(['undeclared-import index.js pad']);
});

test('a directive repeated in one file is told once, at its first new line', async () => {
  const ignoring = (call: string) => `// @ts-ignore\n${call}();\n`;
  const { observations } = await read(
    { 'a.ts': ignoring('old') },
    { 'a.ts': ['old', 'b', 'c'].map(ignoring).join('') },
  );
  expect(observations).toMatchObject([{ rule: 'suppression-added', line: 3 }]);
});
