import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fromRoot, kit } from '../hook/record.ts';
import { isServing } from './notes.ts';
import { serve } from './serve.ts';

export interface ProjectConfig {
  runner: string;
  testRunner: string;
  testPathIgnorePatterns: string[];
  cacheDirectory: string;
}

interface TestRunner {
  on?(event: string, listener: (details: [unknown, { testExecError?: unknown }]) => void): void;
  runTests(tests: { path: string }[], watcher: unknown, ...rest: unknown[]): Promise<void>;
}

/** Jest compiles what it loads from outside `node_modules`, so our framework hides behind a line that lies there. */
function frameworkAround(circus: string): string {
  const file = path.join(kit, 'node_modules', `framework-${process.pid}.js`);
  const [ours, theirs] = [path.join(__dirname, 'study-jest.cjs'), circus].map((name) => JSON.stringify(name));
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `module.exports = (...given) => require(${ours}).run(require(${theirs}), given);`);
  return file;
}

const serving = new Set<string>();

/** In place of running every file once, the runner runs those that the driver asks for, in its own process. */
function serveFiles(runner: string): void {
  if (serving.has(runner)) return;
  serving.add(runner);
  const prototype: TestRunner = require(runner).default.prototype;
  const { runTests } = prototype;
  prototype.runTests = function (this: TestRunner, tests, watcher, ...rest): Promise<void> {
    // Tests that jest runs in workers do not see its flags.
    process.argv.splice(2);
    let isClean = true;
    this.on?.('test-file-success', ([, result]) => {
      isClean &&= !result.testExecError;
    });
    this.on?.('test-file-failure', () => {
      isClean = false;
    });
    return serve(async (file) => {
      isClean = true;
      const wanted = tests.filter((test) => fromRoot(test.path) === file);
      await runTests.call(this, wanted, watcher, ...rest.slice(0, -1), { serial: true });
      return isClean;
    });
  };
}

/** Only jest's own runner and framework can be followed test by test. */
export function studyProject<Config extends ProjectConfig>(config: Config): Config {
  if (!config.testRunner.includes('/jest-circus/') || !config.runner.includes('/jest-runner/')) return config;
  if (isServing) serveFiles(config.runner);
  // The home folder outlasts the run, so mutation finds every file already compiled.
  const cacheDirectory = path.join(os.homedir(), '.cache/pair-verify-jest');
  return { ...config, cacheDirectory, testRunner: frameworkAround(config.testRunner) };
}
