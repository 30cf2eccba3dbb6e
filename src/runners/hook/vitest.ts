import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { isStudy, noteLaunch } from '../study/notes.ts';
import { type StudiedVitest, studyVitest } from '../study/vitest.ts';
import { addFlags, dropFlags, hasFlag } from './arguments.ts';
import { claim, hideHook } from './claim.ts';
import { describeError, isWanted, kit, narrowed, recordFileFailure, recordProgress } from './record.ts';
import { isOver, recordVitestFile, type Task } from './vitest-tasks.ts';

interface Reporter {
  onInit?(vitest: Vitest): unknown;
}
type ReporterClass = new (options: unknown) => Reporter;
type Server = { config: { test?: { reporters?: unknown } } };

/** What versions 1 to 5 have in common, and their two spellings of the rest. */
interface Vitest {
  config: { root: string; bail?: number; passWithNoTests?: boolean; dangerouslyIgnoreUnhandledErrors?: boolean };
  projects: { config: { bail?: number }; globFiles(...args: unknown[]): Promise<string[]> }[];
  specifications?: { getRelevantTestSpecifications(...args: unknown[]): Promise<{ moduleId: string }[]> };
  reporters: Reporter[];
  state: { idMap: Map<string, Task>; getFiles(): Task[] };
  vite?: Server;
  server: Server;
  import?(id: string): Promise<{ default: ReporterClass }>;
  runner: { executeId(id: string): Promise<{ default: ReporterClass }> };
}

const KNOWN_VERSION = /^[1-5]\./;
const GLOBAL = 'pair-verify.vitest-reporter';
/** Vitest loads a reporter through Vite, which leaves only an .mjs file alone. */
const OWN_MODULE = path.join(kit, `vitest-${process.pid}.mjs`);

async function reporterClass(vitest: Vitest, program: string, name: string): Promise<ReporterClass> {
  const load = (id: string): Promise<{ ReportersMap?: Record<string, ReporterClass> }> =>
    import(pathToFileURL(createRequire(program).resolve(id)).href);
  const builtIn = (await load('vitest/node')).ReportersMap ?? (await load('vitest/reporters')).ReportersMap;
  if (builtIn?.[name]) return builtIn[name];
  const id =
    name === 'html' ? '@vitest/ui/reporter' : name.startsWith('.') ? path.join(vitest.config.root, name) : name;
  return (await (vitest.import?.(id) ?? vitest.runner.executeId(id))).default;
}

/** Our `--reporter` flag replaces the reporters of the configuration file, so they are started here. */
async function restoreReporters(vitest: Vitest, program: string): Promise<void> {
  const listed = [(vitest.vite ?? vitest.server).config.test?.reporters ?? []].flat();
  // Vitest 5 has by now put ours in their place.
  const configured = listed.filter((entry) => [entry].flat()[0] !== OWN_MODULE);
  for (const entry of configured.length > 0 ? configured : ['default']) {
    const [given, options = {}] = [entry].flat();
    const reporter: Reporter =
      typeof given === 'string' ? new (await reporterClass(vitest, program, given))(options) : (given as Reporter);
    vitest.reporters.push(reporter);
    await reporter.onInit?.(vitest);
  }
}

function narrow(vitest: Vitest): void {
  const { specifications } = vitest;
  vitest.config.passWithNoTests = true;
  if (specifications) {
    const find = specifications.getRelevantTestSpecifications.bind(specifications);
    specifications.getRelevantTestSpecifications = async (...args) =>
      (await find(...args)).filter(({ moduleId }) => isWanted(moduleId));
    return;
  }
  for (const project of vitest.projects) {
    const glob = project.globFiles.bind(project);
    project.globFiles = async (...args) => (await glob(...args)).filter(isWanted);
  }
}

function reporterFor(program: string, replacesConfigured: boolean): unknown {
  const [begun, reported] = [new Set<string>(), new Set<string>()];
  let vitest: Vitest;

  function report(file: Task): void {
    if (reported.has(file.id)) return;
    reported.add(file.id);
    recordVitestFile(file);
    if (begun.has(file.id)) recordProgress('end', `${file.filepath}`);
  }

  function finish(_: unknown, errors: { VITEST_TEST_PATH?: string }[] = []): void {
    for (const file of vitest.state.getFiles()) report(file);
    if (vitest.config.dangerouslyIgnoreUnhandledErrors) return;
    for (const error of errors) recordFileFailure(error.VITEST_TEST_PATH, describeError(error));
  }

  return class {
    onFinished = finish;
    onTestRunEnd = finish;

    async onInit(started: Vitest & StudiedVitest): Promise<void> {
      vitest = started;
      for (const { config } of [vitest, ...vitest.projects]) config.bail = 0;
      if (narrowed) narrow(vitest);
      if (isStudy) studyVitest(started, program);
      if (replacesConfigured) await restoreReporters(vitest, program);
    }

    onTaskUpdate(updates: [id: string][]): void {
      for (const [id] of updates) {
        const file = vitest.state.idMap.get(id);
        if (!file?.filepath) continue;
        if (isOver(file)) report(file);
        else if (!begun.has(id)) {
          begun.add(id);
          recordProgress('begin', file.filepath);
        }
      }
    }
  };
}

/** The reporter reaches into Vitest's internals, and would break a version that lays them out otherwise. */
function isUnderstood(program: string): boolean {
  const manifest = program.replace(/(vitest\.mjs|dist\/cli\.m?js)$/, 'package.json');
  return fs.existsSync(manifest) && KNOWN_VERSION.test(JSON.parse(fs.readFileSync(manifest, 'utf8')).version);
}

export function adaptVitest(program: string): void {
  if (/^(bench|list|init|--version|-v|--help|-h)$/.test(process.argv[2] ?? '')) return;
  if (!isUnderstood(program)) {
    hideHook();
    return;
  }
  claim('vitest');
  noteLaunch('in-workers');
  Object.assign(globalThis, { [Symbol.for(GLOBAL)]: reporterFor(program, !hasFlag(/^--reporters?(=|$)/)) });
  fs.writeFileSync(OWN_MODULE, `export default globalThis[Symbol.for('${GLOBAL}')];`);
  addFlags(`--reporter=${OWN_MODULE}`);
  if (!narrowed) return;
  dropFlags(/^--coverage(\.enabled)?(=|$)/);
  // Early releases of Vitest 1 read `=false` as text, which turns coverage on.
  addFlags('--no-coverage.enabled');
}
