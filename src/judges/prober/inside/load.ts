import fs from 'node:fs';
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Address, LoadBy } from '../protocol.ts';
import { pin } from './pin.ts';

/** Node's CommonJS modules have this method, which its types leave out. */
export interface Compilable extends Module {
  _compile(code: string, file: string, format?: string): void;
}

const ROOT = process.env.PAIR_VERIFY_ROOT ?? process.cwd();

/** The file to resolve from, and what to ask for there. A package with `exports` can import itself by name. */
function locate(address: Address): { from: string; specifier: string } {
  if ('file' in address) {
    const { file, formerly = file } = address;
    const specifier = path.join(ROOT, fs.existsSync(path.join(ROOT, file)) ? file : formerly);
    return { from: specifier, specifier };
  }
  const dir = path.join(ROOT, address.package);
  const from = path.join(dir, 'package.json');
  const { name, exports } = createRequire(from)(from);
  const byPath = address.subpath === '.' ? `${dir}/` : path.join(dir, address.subpath);
  return { from, specifier: exports && name ? path.posix.join(name, address.subpath) : byPath };
}

function importFrom(from: string, specifier: string): Promise<unknown> {
  const importer = new Module(from) as Compilable;
  importer._compile('module.exports = (specifier) => import(specifier)', `${from}.cjs`);
  const isPath = path.isAbsolute(specifier);
  return importer.exports(isPath ? pathToFileURL(createRequire(from).resolve(specifier)).href : specifier);
}

/** Loads a module with the clock pinned. It is wrapped, because a module may export `then`. */
export async function load(address: Address, by?: LoadBy): Promise<{ subject: unknown }> {
  pin();
  const { from, specifier } = locate(address);
  const require = createRequire(from);
  if (by) return { subject: by === 'import' ? await importFrom(from, specifier) : require(specifier) };

  const transpiled = async (): Promise<unknown> => {
    require(`${process.env.PAIR_VERIFY_INSIDE}/probe-transpiler.cjs`);
    return require(specifier);
  };
  const required = async (): Promise<unknown> => require(specifier);
  const imported = (): Promise<unknown> => importFrom(from, specifier);
  const isTyped = /\.([cm]?ts|[jt]sx)$/.test(specifier);
  return { subject: await (isTyped ? transpiled() : required().catch(imported).catch(transpiled)) };
}
