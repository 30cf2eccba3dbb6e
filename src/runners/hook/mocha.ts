import type { EventEmitter } from 'node:events';
import type { Agent } from '../study/agent.ts';
import { openMochaUnit, type StudiedSuite, studyMocha } from '../study/mocha.ts';
import { isStudy } from '../study/notes.ts';
import { claim, isClaimed } from './claim.ts';
import { describeError, isWanted, record, recordFileFailure, recordProgress, recordTest } from './record.ts';

interface Runnable {
  type?: string;
  title: string;
  file?: string;
  parent?: Runnable;
  root?: boolean;
  ctx?: { currentTest?: Runnable };
  retriedTest?(): Runnable | undefined;
}

interface Suite extends Runnable {
  suites: Suite[];
  tests: Runnable[];
  bail(on: boolean): void;
}

interface Mocha {
  files: string[];
  suite: Suite;
  options: { bail?: boolean; parallel?: boolean };
  loadFiles(done?: () => void): void;
  loadFilesAsync?(...args: unknown[]): Promise<void>;
  run(done?: (failures: number) => void): EventEmitter & { suite: StudiedSuite };
}

/** The first instance to load or run is the repository's run. Later ones belong to its tests. */
let ours: Mocha | undefined;
let agent: Agent | undefined;
let unloadable = 0;

function isOurs(mocha: Mocha): boolean {
  if (isClaimed()) return mocha === ours;
  claim('mocha');
  ours = mocha;
  if (isStudy && !mocha.options.parallel) agent = openMochaUnit();
  mocha.files = mocha.files.filter(isWanted);
  return true;
}

function allSuites(suite: Suite): Suite[] {
  return [suite, ...suite.suites.flatMap(allSuites)];
}

/** Mocha has `titlePath` only from version 4. */
function titlesOf({ root, parent, title }: Runnable): string[] {
  return root || !parent ? [] : [...titlesOf(parent), title];
}

function failToLoad(file: string, error: unknown): void {
  unloadable += 1;
  console.error(error);
  recordFileFailure(file, describeError(error));
}

function listen(runner: EventEmitter, declared: Runnable[]): void {
  const unreported = new Set(declared);
  const report = (test: Runnable, status: 'passed' | 'failed' | 'skipped', message?: string): void => {
    unreported.delete(test.retriedTest?.() ?? test);
    recordTest(test.file, titlesOf(test), status, { message });
  };
  // A test that is retried, or whose hook fails, starts without ending.
  let running: string | undefined;
  const nowRunning = (file?: string): void => {
    if (running) recordProgress('end', running);
    running = file;
    if (running) recordProgress('begin', running);
  };
  runner.on('test', (test: Runnable) => nowRunning(test.file));
  for (const event of ['test end', 'suite end', 'end']) runner.prependListener(event, () => nowRunning());
  runner.on('pass', (test: Runnable) => report(test, 'passed'));
  runner.on('pending', (test: Runnable) => report(test, 'skipped'));
  runner.on('fail', (failed: Runnable, error: unknown) => {
    if (failed.type === 'test') return report(failed, 'failed', describeError(error));
    const file = failed.ctx?.currentTest?.file ?? failed.file ?? failed.parent?.file;
    recordFileFailure(file, `${failed.title}\n${describeError(error)}`);
  });
  // Mocha says nothing of tests that `.only`, `--grep` or a failed hook left out.
  runner.prependOnceListener('end', () => {
    for (const test of unreported) report(test, 'skipped');
  });
}

/** Mocha stops at the first file that does not load, so here each is loaded alone. */
function loadSeparately(prototype: Mocha): void {
  const { loadFiles, loadFilesAsync } = prototype;
  prototype.loadFiles = function (this: Mocha, done): void {
    if (!isOurs(this)) {
      loadFiles.call(this, done);
      return;
    }
    const { files } = this;
    for (const file of files) {
      this.files = [file];
      try {
        loadFiles.call(this);
      } catch (error) {
        failToLoad(file, error);
      }
    }
    this.files = files;
    done?.();
  };
  if (!loadFilesAsync) return;
  prototype.loadFilesAsync = async function (this: Mocha, ...args): Promise<void> {
    const files = isOurs(this) ? this.files : [];
    if (files.length === 0) return loadFilesAsync.apply(this, args);
    for (const file of files) {
      this.files = [file];
      recordProgress('begin', file);
      await loadFilesAsync.apply(this, args).catch((error) => failToLoad(file, error));
      recordProgress('end', file);
    }
    this.files = files;
  };
}

export function adaptMocha({ prototype }: { prototype: Mocha }): void {
  const { run } = prototype;
  loadSeparately(prototype);
  prototype.run = function (this: Mocha, done): ReturnType<Mocha['run']> {
    if (!isOurs(this)) return run.call(this, done);
    const prepare = (): Runnable[] => {
      const suites = allSuites(this.suite);
      for (const suite of suites) suite.bail(false);
      return suites.flatMap((suite) => suite.tests);
    };
    this.options.bail = false;
    const declared = prepare();
    const runner = run.call(this, (failures) => done?.(failures + unloadable));
    // Older versions load the files only now.
    listen(runner, declared.length > 0 ? declared : prepare());
    if (agent) studyMocha(runner, agent);
    return runner;
  };
}

/** Mocha may end before it loads a file, as when it finds none. */
export function announceMocha(): void {
  record({ type: 'runner', runner: 'mocha' });
}
