import fs from 'node:fs';
import path from 'node:path';
import { fromRoot, kit } from '../hook/record.ts';
import type { Task } from '../hook/vitest-tasks.ts';
import { currentVisit, isServing, note } from './notes.ts';
import { serve } from './serve.ts';

export interface StudiedConfig {
  setupFiles: string[];
  testTimeout: number;
  maxConcurrency: number;
  isolate: boolean;
  poolOptions?: Record<string, { isolate?: boolean }>;
  typecheck?: { enabled?: boolean };
  browser?: { enabled?: boolean };
}

/** Before version 3, a project and a file. */
type Specification = { moduleId?: string; 1?: string };

type Server = { config: { server: { fs: { allow: string[] } } } };

interface Project {
  config: StudiedConfig;
  vite?: Server;
  server: Server;
}

export interface StudiedVitest {
  config: StudiedConfig;
  projects: Project[];
  state: { getFiles(): Task[]; getUnhandledErrors(): unknown[] };
  runFiles(specifications: Specification[], all: boolean): Promise<unknown>;
}

function writeSetupFile(program: string): string {
  const file = path.join(kit, `study-${process.pid}.mjs`);
  const api = JSON.stringify(program.replace(/(vitest\.mjs|dist\/cli\.m?js)$/, 'dist/index.js'));
  const ours = JSON.stringify(path.join(__dirname, 'study-vitest.cjs'));
  const lines = [
    `import { afterAll, beforeAll } from ${api};`,
    `process.getBuiltinModule('module').createRequire(${ours})(${ours}).follow(globalThis, beforeAll, afterAll);`,
  ];
  fs.writeFileSync(file, lines.join('\n'));
  return file;
}

function hasSuiteError({ tasks, result }: Task): boolean {
  return tasks !== undefined && (Boolean(result?.errors?.length) || tasks.some(hasSuiteError));
}

function serveFiles(vitest: StudiedVitest): void {
  const runFiles = vitest.runFiles.bind(vitest);
  const timeouts = new Map(vitest.projects.map(({ config }) => [config, config.testTimeout]));
  vitest.runFiles = (all) =>
    serve(async (file) => {
      for (const [config, own] of timeouts) config.testTimeout = Math.min(own, currentVisit()?.testTimeoutMs ?? own);
      const wanted = all.filter((specification) => fromRoot(specification.moduleId ?? specification[1]) === file);
      await runFiles(wanted, false);
      const ran = vitest.state.getFiles().filter(({ filepath }) => fromRoot(filepath) === file);
      return vitest.state.getUnhandledErrors().length === 0 && !ran.some(hasSuiteError);
    });
}

/** Each file must load the modules anew and run one test at a time, or a site could not be put down to a test. */
export function studyVitest(vitest: StudiedVitest, program: string): void {
  const setupFile = writeSetupFile(program);
  // For an environment such as jsdom, Vite serves no file from outside the repository unless it is told to.
  for (const project of vitest.projects) (project.vite ?? project.server).config.server.fs.allow.push(kit);
  for (const config of new Set([vitest, ...vitest.projects].map((project) => project.config))) {
    if (config.typecheck) config.typecheck.enabled = false;
    if (config.browser?.enabled) {
      note({ type: 'browser' });
      continue;
    }
    Object.assign(config, { isolate: true, maxConcurrency: 1, setupFiles: [setupFile, ...config.setupFiles] });
    for (const pool of ['forks', 'threads']) Object.assign(config.poolOptions?.[pool] ?? {}, { isolate: true });
  }
  if (isServing) serveFiles(vitest);
}
