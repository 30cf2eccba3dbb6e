import path from 'node:path/posix';
import type { Node } from '@babel/types';
import { isDocs, isScript, isTest } from '../../../freeze/file-kinds.ts';
import type { Frozen } from '../../../freeze/freeze.ts';
import { packageOf } from '../../../freeze/manifests.ts';
import { memo } from '../../../memo.ts';
import { parseScript } from '../../../syntax/parse.ts';
import { calleeOf, type Probe, type Step, type Value } from '../probe.ts';
import type { Callable } from '../protocol.ts';
import { Shapes } from '../shapes.ts';
import { findModule, type Target } from '../targets.ts';
import { readCalls, type WrittenCall, type WrittenStep } from './calls.ts';
import { readExamples } from './docs.ts';
import { addDeclarations, type Declarations, readSignatures, type Signature } from './types.ts';

/** A target that loads on both sides, with what both can call. */
export interface Subject extends Target {
  callables: Callable[];
}

export interface Seed {
  probe: Probe;
  /** The result that the head's docs give for the last step, and the page that does. */
  stated?: { value: Value; page: string };
}

export interface Seeds {
  seeds: Seed[];
  shapes: Shapes;
}

interface Source {
  file: string;
  text: string;
  onHead: boolean;
}

const MAX_FILES = 80;
const MAX_FILE_BYTES = 400_000;
const MAX_TOTAL_BYTES = 1_500_000;
/** These pages show how things used to be. */
const HISTORY = /change(log|s)|history|migrat|upgrad|release|\bv\d|node_modules|\.changeset/i;

const isTypes = (file: string): boolean => /\.d\.[cm]?ts$/.test(file);
const isPage = (file: string): boolean => isDocs(file) && /\.(md|markdown)$/i.test(file) && !HISTORY.test(file);
const squash = (name: string): string => name.replace(/^@.*\/|[^a-z\d]/gi, '').toLowerCase();

/** The head's files that may show how the subjects are used, best first, and the base's where they differ. */
async function readSources({ repo, base, head, files: changed }: Frozen, subjects: Subject[]): Promise<Source[]> {
  const files = await repo.list(head);
  const dirs = new Set(subjects.map(({ file }) => packageOf(file, files)));
  const stems = subjects.map(({ file }) => path.parse(file.replace(/\/index\.\w+$/, '')).name);
  const mentions = new Set(
    (
      await repo.search(
        head,
        [...new Set(stems)].map((stem) => `/${stem}`),
      )
    ).map((m) => m.path),
  );
  const own = new Set([...subjects.map(({ file }) => file), ...changed.map((file) => file.path)]);
  const rank = (file: string): number => {
    if (own.has(file) || /^readme/i.test(path.basename(file))) return 0;
    return isTypes(file) || /(^|\/)types?\.ts$/.test(file)
      ? 1
      : mentions.has(file)
        ? 2
        : isTest(file) || isPage(file)
          ? 3
          : 4;
  };
  let bytes = 0;
  const chosen = [...files]
    .filter(([file, { size }]) => size <= MAX_FILE_BYTES && (isScript(file) || isTypes(file) || isPage(file)))
    .filter(
      ([file]) => rank(file) < 4 && !/\.min\./.test(file) && (mentions.has(file) || dirs.has(packageOf(file, files))),
    )
    .sort(([a], [b]) => rank(a) - rank(b))
    .slice(0, MAX_FILES)
    .filter(([, { size }]) => {
      bytes += size;
      return bytes <= MAX_TOTAL_BYTES;
    })
    .map(([file]) => file);
  const edited = changed.filter((file) => chosen.includes(file.path)).map((file) => file.basePath);
  const [after, before] = await Promise.all([repo.readAll(head, chosen), repo.readAll(base, edited)]);
  return [after, before].flatMap((texts) =>
    [...texts].map(([file, text]) => ({ file, text, onHead: texts === after })),
  );
}

/** An index file above a module usually hands on its named exports. */
function mayReExport(file: string, subject: Subject): boolean {
  const { dir, name } = path.parse(file);
  return !subject.entry && name === 'index' && subject.file.startsWith(dir && `${dir}/`);
}

/** The path on the subject that a written call means, if it means this subject at all. */
function resolveStep(
  step: WrittenStep,
  file: string,
  subject: Subject,
  files: Map<string, unknown>,
): string[] | undefined {
  const { from, path: written } = step;
  const isMain = subject.entry?.subpath === '.' && packageOf(file, files) === subject.entry.dir;
  let readings = [written];
  if (from === undefined) {
    if (!isPage(file) || !isMain) return undefined;
    if (squash(written[0] ?? '') === squash(subject.name)) readings = [written.slice(1), written];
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

function bindCall(call: WrittenCall, file: string, subject: Subject, files: Map<string, unknown>): Probe | undefined {
  const steps: Step[] = [];
  for (const { from, ...step } of call.steps) {
    const resolved = step.on === undefined ? resolveStep({ ...step, from }, file, subject, files) : step.path;
    if (!resolved) return undefined;
    steps.push({ ...step, path: resolved });
  }
  return { target: subject.id, steps };
}

/** A subject's own declaration, else that of a declaration file, else the only one with that name. */
function signaturesFor(subject: Subject, callee: string, all: Signature[]): Signature[] {
  const named = all.filter((signature) => signature.callee === callee);
  const own = named.filter(({ file }) => file === subject.file);
  if (!subject.entry) return own;
  const stem = subject.file.replace(/\.\w+$/, '.d.');
  const isOwnTypes = (file: string): boolean => file.startsWith(stem) || /(^|\/)index\.d\.\w+$/.test(file);
  const declared = named.filter(({ file }) => isTypes(file) && (callee !== 'default' || isOwnTypes(file)));
  if (own.length + declared.length > 0) return [...declared, ...own];
  return callee !== 'default' && new Set(named.map(({ file }) => file)).size === 1 ? named : [];
}

/** Calls to start from, out of tests, docs, callers and types, and the shapes of input that these show. */
export async function gatherSeeds(frozen: Frozen, subjects: Subject[]): Promise<Seeds> {
  const [sources, files] = await Promise.all([readSources(frozen, subjects), frozen.repo.list(frozen.head)]);
  const programOf = memo((source: Source): Node | undefined => parseScript(source.file, source.text)?.program);
  const [seeds, shapes] = [[] as Seed[], new Shapes()];

  for (const source of sources) {
    const { file, text, onHead } = source;
    const program = isScript(file) && programOf(source);
    const written = program ? readCalls(program, text, { followData: isTest(file) }) : [];
    for (const call of isPage(file) ? readExamples(text) : written) {
      for (const subject of subjects) {
        const probe = bindCall(call, file, subject, files);
        if (!probe) continue;
        const stated = onHead && isPage(file) && call.stated ? { value: call.stated, page: file } : undefined;
        seeds.push({ probe, stated });
        const last = probe.steps.at(-1) as Step;
        // Code that is not public owes nothing to the callers that it had before.
        if (!call.refused && (onHead || subject.isPublic)) shapes.add(subject.id, calleeOf(last), last.args);
      }
    }
  }

  // The head's types alone: a type that it narrowed is the author's word that the old input is no longer valid.
  const typed = sources.filter(({ file, onHead }) => onHead && !isTest(file) && !isPage(file));
  const known: Declarations = new Map();
  const programs = typed.flatMap((source) =>
    [programOf(source) ?? []].flat().map((program) => ({ ...source, program })),
  );
  for (const { program } of programs) addDeclarations(program, known);
  const signatures = programs.flatMap(({ file, program, text }) => readSignatures(file, program, text, known));
  const methods = new Set(signatures.map(({ callee }) => callee).filter((callee) => callee.startsWith('#')));
  for (const subject of subjects) {
    const learn = (callee: string): Value[][] => {
      const calls = signaturesFor(subject, callee, signatures).flatMap((signature) => signature.calls);
      for (const args of calls) shapes.add(subject.id, callee, args);
      return calls;
    };
    methods.forEach(learn);
    for (const { path: calleePath, isClass } of subject.callables) {
      for (const args of learn(calleeOf({ path: calleePath }))) {
        seeds.push({
          probe: { target: subject.id, steps: [{ path: calleePath, args, construct: isClass || undefined }] },
        });
      }
    }
  }
  return { seeds, shapes };
}
