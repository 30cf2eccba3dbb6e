import fs from 'node:fs';
import path from 'node:path';
import { type Files, manifest } from './repository.ts';

export const FRAMEWORKS = ['node:test', 'jest', 'vitest', 'mocha'] as const;
export type Framework = (typeof FRAMEWORKS)[number];

const PACKAGES = fs.realpathSync('node_modules');
const SCRIPTS = { 'node:test': 'node --test', jest: 'jest', vitest: 'vitest run', mocha: 'mocha' };
const HEADERS = {
  'node:test': "const { describe, it, before: beforeAll } = require('node:test');",
  jest: '',
  vitest: "import { describe, it, beforeAll } from 'vitest';",
  mocha: 'const beforeAll = before;',
};

/** Pass as the operator's overrides to `withContext`, so that the sandbox sees the packages that fixtures link to. */
export const withFrameworks = { toolCaches: [PACKAGES] };

/** Symlinks to one of this project's own packages and its program, so that a fixture needs no install. */
export function linked(name: string): Files {
  return {
    [`node_modules/${name}`]: { link: path.join(PACKAGES, name) },
    [`node_modules/.bin/${name}`]: { link: path.join(PACKAGES, '.bin', name) },
  };
}

/** A CommonJS project whose `npm test` runs `test/*.test.js` with the framework. `fields` go into its package.json. */
export function project(framework: Framework, fields: object = {}): Files {
  return {
    'package.json': manifest({ scripts: { test: SCRIPTS[framework] }, ...fields }),
    ...(framework === 'node:test' ? {} : linked(framework)),
  };
}

/** A test file in which `describe`, `it`, `beforeAll`, `assert` and `require` work. The body starts on line 2. */
export function testFile(framework: Framework, body: string) {
  return `${HEADERS[framework]} const assert = require('node:assert');\n${body}\n`;
}
