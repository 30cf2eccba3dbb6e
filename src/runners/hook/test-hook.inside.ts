// Preloaded into every Node process of a test run, until one turns out to be a runner.
import fs from 'node:fs';
import Module from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { addFlags, dropFlags, hasFlag } from './arguments.ts';
import { claim, isClaimed } from './claim.ts';
import { adaptJest, type JestConfigModule } from './jest.ts';
import { adaptMocha, announceMocha } from './mocha.ts';
import { watchNodeTest } from './node-test.ts';
import { adaptPackageManager, PACKAGE_MANAGER } from './package-managers.ts';
import { narrowed } from './record.ts';
import { adaptTape } from './tape.ts';
import { adaptVitest } from './vitest.ts';

function adaptTurbo(): void {
  if (!hasFlag(/^[^-]/) || hasFlag(/^(daemon|prune|ls|query)$/)) return;
  dropFlags(/^--(continue|env-mode=|force)/);
  addFlags('--continue', ...(hasFlag(/^--env-mode$/) ? [] : ['--env-mode=loose']));
}

function dropThresholds(): void {
  if (!narrowed) return;
  dropFlags(/^--(check-coverage|100)(=|$)/);
  process.argv.splice(2, 0, '--check-coverage=false');
}

/** These print TAP, which is read from the output of their step. */
function adaptTapRunner(runner: string, flags: string[]): void {
  claim(runner);
  dropFlags(/^(-b|--bail|--fail-fast|--tap|-t|--verbose)$/);
  addFlags(...flags);
}

/** By the real path of the program that the process runs. */
const PROGRAMS: [RegExp, (program: string) => void][] = [
  [PACKAGE_MANAGER, adaptPackageManager],
  [/\/vitest\/(vitest\.mjs|dist\/cli\.m?js)$/, adaptVitest],
  [/\/mocha\/bin\/_?mocha(\.c?js)?$/, announceMocha],
  [/\/turbo\/bin\/turbo$/, adaptTurbo],
  [/\/lerna\/(dist\/)?cli\.js$/, () => process.argv[2] === 'run' && addFlags('--no-bail')],
  [/\/bin\/(nyc|c8)\.js$/, dropThresholds],
  [/\/ava\/(entrypoints\/)?cli\.m?js$/, () => adaptTapRunner('ava', ['--tap', '--no-fail-fast'])],
  [/\/tap\/(bin|dist\/esm)\/run\.m?js$/, () => claim('tap')],
];

/** By the path of a CommonJS module that has just loaded. A result replaces its exports. */
const MODULES: [RegExp, (exports: never) => unknown][] = [
  [/\/jest-config\/build\/index\.js$/, (exports: JestConfigModule) => adaptJest(exports)],
  [/\/mocha\/lib\/mocha\.c?js$/, adaptMocha],
  [/\/tape\/lib\/results\.js$/, adaptTape],
];

function watchModules(): void {
  const prototype = Module.prototype as Module & { load(file: string): void };
  const { load } = prototype;
  prototype.load = function (file): void {
    load.call(this, file);
    if (isClaimed()) return;
    const adapt = MODULES.find(([pattern]) => pattern.test(file))?.[1];
    if (adapt) this.exports = adapt(this.exports as never) ?? this.exports;
  };
}

function start(): void {
  const given = process.argv[1] ?? '';
  const program = fs.existsSync(given) ? fs.realpathSync(given) : given;
  PROGRAMS.find(([pattern]) => pattern.test(program))?.[1](program);
  if (isClaimed()) return;
  watchNodeTest();
  if (!isClaimed()) watchModules();
}

if (isMainThread && process.env.PAIR_VERIFY_OUT) start();
