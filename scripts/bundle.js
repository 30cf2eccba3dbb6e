// Usage: node scripts/bundle.js OUTPUT_DIRECTORY
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { build } from 'esbuild';

const root = path.resolve(import.meta.dirname, '..');
const outdir = path.resolve(process.argv[2]);
const sources = fs.readdirSync(path.join(root, 'src'), { recursive: true }).sort();
const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  preserveSymlinks: true,
  metafile: true,
  loader: { '.md': 'text' },
  logLevel: 'warning',
};

/** A file named `x.inside.ts` is a program that runs in the sandbox. It becomes `inside/x.cjs`. */
function insidePrograms() {
  const files = sources.filter((file) => file.endsWith('.inside.ts'));
  return files.map((file) => ({ in: `src/${file}`, out: path.basename(file, '.inside.ts') }));
}

function licences(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.map((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]).filter(Boolean));
  const entries = [...folders].sort().map((folder) => {
    const read = (name) => fs.readFileSync(path.join(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const file = fs.readdirSync(path.join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? read(file).trim() : ''}\n`;
  });
  return [...new Set(entries)].join(`\n${'-'.repeat(80)}\n\n`);
}

/** Cached results are keyed by this, so that no build answers with another's results. */
function fingerprint(builds) {
  const hash = createHash('sha256');
  const outputs = builds.flatMap(({ metafile }) => Object.keys(metafile.outputs)).sort();
  for (const output of outputs) hash.update(fs.readFileSync(path.resolve(root, output)));
  return hash.digest('hex').slice(0, 16);
}

/**
 * One of PGlite's files, compressed. The committed copy is kept while it holds the same bytes, since the best
 * compression is slow and its output can differ between versions of Node.
 */
async function packed(name) {
  const bytes = fs.readFileSync(path.join(root, 'node_modules/@electric-sql/pglite/dist', name));
  const file = `pglite/${name}.br`;
  const committed = path.join(root, 'dist', file);
  const earlier = fs.existsSync(committed) && fs.readFileSync(committed);
  if (earlier && zlib.brotliDecompressSync(earlier).equals(bytes)) return [file, earlier];
  const { BROTLI_PARAM_QUALITY, BROTLI_PARAM_LGWIN } = zlib.constants;
  const params = { [BROTLI_PARAM_QUALITY]: outdir === path.join(root, 'dist') ? 11 : 1, [BROTLI_PARAM_LGWIN]: 24 };
  return [file, await promisify(zlib.brotliCompress)(bytes, { params })];
}

const database = await Promise.all(['pglite.wasm', 'pglite.data', 'initdb.wasm'].map(packed));
fs.rmSync(outdir, { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...common,
    entryPoints: sources.filter((file) => /^(action|app|cli)\.ts$/.test(file)).map((file) => `src/${file}`),
    outdir,
    format: 'esm',
    splitting: true,
    banner: {
      js: "import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);",
    },
  }),
  build({
    ...common,
    entryPoints: insidePrograms(),
    outdir: path.join(outdir, 'inside'),
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
  }),
]);
const { version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
const manifest = { type: 'module', version, build: fingerprint(builds) };
fs.mkdirSync(path.join(outdir, 'inside'), { recursive: true });
fs.mkdirSync(path.join(outdir, 'pglite'));
for (const [file, bytes] of database) fs.writeFileSync(path.join(outdir, file), bytes);
fs.writeFileSync(path.join(outdir, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
fs.writeFileSync(path.join(outdir, 'LICENSES.txt'), licences(builds));
