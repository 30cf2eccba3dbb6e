import { builtinModules } from 'node:module';
import path from 'node:path/posix';
import { packageOf } from '../../../freeze/manifests.ts';
import { calleeOf, type Probe, type Step } from '../probe.ts';
import type { Callable } from '../protocol.ts';
import { findModule, type Target } from '../targets.ts';
import type { WrittenCall, WrittenStep } from './calls.ts';

/** A target that loads on both sides, with what both can call. */
export interface Subject extends Target {
  callables: Callable[];
}

/** Where a call was written. An example may use the module without importing it. */
export interface Origin {
  file: string;
  isExample: boolean;
}

const squash = (name: string): string => name.replace(/^@.*\/|[-.]js$|[^a-z\d]/gi, '').toLowerCase();

/** An index file above a module usually hands on its named exports. */
function mayReExport(file: string, subject: Subject): boolean {
  const { dir, name } = path.parse(file);
  return !subject.entry && name === 'index' && subject.file.startsWith(dir && `${dir}/`);
}

/** The path on the subject that a written call means, if it means this subject at all. */
function resolveStep(
  step: WrittenStep,
  { file, isExample }: Origin,
  subject: Subject,
  files: Map<string, unknown>,
): string[] | undefined {
  const { from, path: written } = step;
  const isMain = subject.entry?.subpath === '.' && packageOf(file, files) === subject.entry.dir;
  let readings = [written];
  if (from === undefined) {
    if (!isExample || !(isMain || subject.file === file)) return undefined;
    const [first = '', ...rest] = written;
    // Docs often give the module a short name of their own, and show its import only once.
    const isAlias = rest.length > 0 && !(first in globalThis) && !builtinModules.includes(first) && first.length <= 2;
    if (isAlias || squash(first) === squash(subject.name)) readings = [rest, written];
  } else if (from.startsWith('.')) {
    const found = findModule(path.join(path.dirname(file), from), files);
    // An import of what only a build makes, or of the package's folder, means the main entry point.
    const isMeant = found ? found === subject.file || (written.length > 0 && mayReExport(found, subject)) : isMain;
    if (!isMeant) return undefined;
  } else if (from !== subject.entry?.specifier) {
    const aliased = /^[@~#]\w*\/(.+)/.exec(from)?.[1];
    if (!aliased || !subject.file.replace(/(\/index)?\.\w+$/, '').endsWith(`/${aliased}`)) return undefined;
  }
  const callees = readings.map((reading) => calleeOf({ path: reading }));
  return subject.callables.find((callable) => callees.includes(calleeOf(callable)))?.path;
}

/** The written call as a probe of the subject, if that is what it calls. */
export function bindCall(
  call: WrittenCall,
  origin: Origin,
  subject: Subject,
  files: Map<string, unknown>,
): Probe | undefined {
  const steps: Step[] = [];
  for (const { from, ...step } of call.steps) {
    const resolved = step.on === undefined ? resolveStep({ ...step, from }, origin, subject, files) : step.path;
    if (!resolved) return undefined;
    steps.push({ ...step, path: resolved });
  }
  return { target: subject.id, steps };
}
