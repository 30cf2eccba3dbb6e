// Teaches `require` what a bundler or the TypeScript compiler would accept, so that source loads unbuilt.
import fs from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import { type Transform, transform } from 'sucrase';
import { memo } from '../../../memo.ts';
import type { Compilable } from './load.ts';

const loader = Module as unknown as {
  _extensions: Record<string, (module: Compilable, file: string) => void>;
  _resolveFilename(request: string, parent: Module | undefined, ...rest: unknown[]): string;
};
const MODULE_SYNTAX = /^[ \t]*(\/\* eslint-disable \*\/)?(import[\s{*'"]|export[\s{*])/m;

function compile(module: Compilable, file: string, source: string): void {
  const language: Transform = /\.[cm]?tsx?$/.test(file) ? 'typescript' : 'flow';
  const transforms: Transform[] = [language, 'imports', ...(/\.[cm]?ts$/.test(file) ? [] : ['jsx' as const])];
  const options = { transforms, disableESTransforms: true, jsxRuntime: 'automatic', production: true } as const;
  const meta = JSON.stringify({ url: pathToFileURL(file).href, filename: file, dirname: path.dirname(file), env: {} });
  const code = transform(source, { ...options, filePath: file }).code.replace(/\bimport\.meta\b/g, 'module.meta');
  // The block lets a module declare its own `require` or `__dirname`.
  module._compile(`'use strict';module.meta=${meta};{${code.replace(/^#!/, '//')}\n}`, file, 'commonjs');
}

const plain = loader._extensions['.js'];
for (const extension of ['.js', '.ts', '.tsx', '.jsx', '.mts', '.cts', '.mjs']) {
  loader._extensions[extension] = (module, file) => {
    const isJavaScript = /\.[cm]?js$/.test(file);
    if (isJavaScript && file.includes('/node_modules/')) return plain?.(module, file);
    const source = fs.readFileSync(file, 'utf8');
    return isJavaScript && !MODULE_SYNTAX.test(source) ? plain?.(module, file) : compile(module, file, source);
  };
}

const aliasesIn = memo((dir: string) => {
  const config = getTsconfig(dir) ?? getTsconfig(dir, 'jsconfig.json');
  return config && createPathsMatcher(config);
});

/** The request as written, and then as TypeScript reads `.js` and the `paths` of its configuration. */
function* readingsOf(request: string, from: string | undefined): Generator<string> {
  const typed = (name: string): string[] => [
    name.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'),
    name.replace(/\.js$/, '.tsx'),
  ];
  yield* typed(request);
  if (!from || from.includes('/node_modules/')) return;
  for (const alias of aliasesIn(path.dirname(from))?.(request) ?? []) yield* [alias, ...typed(alias)];
}

const resolve = loader._resolveFilename.bind(Module);
loader._resolveFilename = (request, parent, ...rest) => {
  try {
    return resolve(request, parent, ...rest);
  } catch (error) {
    for (const reading of readingsOf(request, parent?.filename)) {
      try {
        return resolve(reading, parent, ...rest);
      } catch {
        // The next reading may exist.
      }
    }
    throw error;
  }
};
