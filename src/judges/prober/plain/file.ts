import path from 'node:path/posix';
import { WITNESS_DIR } from '../../../proof/witness.ts';
import type { Witness } from '../../../report/schema.ts';
import { quote as shellWord } from '../../../runners/script.ts';
import type { Address } from '../protocol.ts';
import { quote } from '../render.ts';
import { brief } from '../suspect.ts';
import type { Target } from '../targets.ts';
import type { Source } from './script.ts';

export interface Test {
  title: string;
  imports: string[];
  lines: string[];
  /** It uses `mock` of `node:test`. */
  mocks?: boolean;
}

/** Where a test lies and how it is started. */
export interface Placement extends Source {
  /** The folder that holds the witness's own. */
  dir: string;
  /** Each way to try: whether the transpiler is loaded first. */
  transpiled: boolean[];
  /** The name under which the command links the package, as an install would. */
  link?: string;
}

/** An ordinary test has no watchdog, so a call that never ends costs all of this, and the memory that it may take. */
const TIMEOUT_SECONDS = 20;
/** The search saw virtual timers, and real ones may take far longer. */
const ASYNC_MS = 5000;

/** How a test in the repository would import the module. */
export function placementOf({ name, entry, isModule }: Target, address: Address): Placement {
  if ('file' in address) {
    const isTyped = /\.([cm]?ts|[jt]sx)$/.test(address.file);
    const syntax = isTyped || isModule ? 'import' : 'require';
    return { name, dir: '.', specifier: `../${address.file}`, syntax, transpiled: isTyped ? [true] : [false, true] };
  }
  const place = { name, dir: address.package, transpiled: [false, true] };
  if (entry?.importsItself) return { ...place, specifier: entry.specifier, syntax: isModule ? 'import' : 'require' };
  // Only `require` finds a folder's main file.
  return {
    ...place,
    specifier: path.join('../', address.subpath, address.subpath === '.' ? '/' : ''),
    syntax: 'require',
  };
}

function textOf({ title, imports, lines, mocks }: Test, syntax: Source['syntax']): string {
  const tools = mocks ? '{ mock, test }' : '{ test }';
  const header =
    syntax === 'import'
      ? ["import assert from 'node:assert/strict';", `import ${tools} from 'node:test';`]
      : ["const assert = require('node:assert/strict');", `const ${tools} = require('node:test');`];
  const waits = lines.some((line) => /^(const [\w$]+ = )?await /.test(line));
  const start = `test(${title.includes("'") ? JSON.stringify(brief(title)) : quote(brief(title))}, ${waits ? `{ timeout: ${ASYNC_MS} }, async ` : ''}() => {`;
  return [...header, ...imports, '', start, ...lines.map((line) => `  ${line}`), '});', ''].join('\n');
}

function linking(folder: string, { link, dir }: Placement): string {
  if (!link) return '';
  const place = path.join(folder, 'node_modules', link);
  const back = path.relative(path.join('/', path.dirname(place)), path.join('/', dir));
  return `mkdir -p ${shellWord(path.dirname(place))} && ln -s ${back} ${shellWord(place)} && `;
}

/** The test as a file of its own, once for each way to start it. Its name is one that no test runner looks for. */
export function plainWitnesses(test: Test, placement: Placement): Witness[] {
  const folder = path.join(placement.dir, WITNESS_DIR);
  const file = `${folder}/witness.${placement.syntax === 'import' ? 'mjs' : 'cjs'}`;
  return placement.transpiled.map((transpiled) => {
    const start = transpiled
      ? `--require "$PAIR_VERIFY_INSIDE/probe-transpiler.cjs" --eval 'require(process.argv[1])' `
      : '';
    return {
      files: { [file]: textOf(test, placement.syntax) },
      command: `${linking(folder, placement)}node --max-old-space-size=1024 --test-reporter=spec --test-force-exit ${start}${shellWord(`./${file}`)}`,
      timeout: TIMEOUT_SECONDS,
      generated: true,
    };
  });
}
