import type { File } from '@babel/types';
import { isScript, isTest } from '../../../freeze/file-kinds.ts';
import type { Frozen } from '../../../freeze/freeze.ts';
import { memo } from '../../../memo.ts';
import { parseScript } from '../../../syntax/parse.ts';
import { calleeOf, type Probe, type Step, type Value } from '../probe.ts';
import { renderProgram } from '../render.ts';
import { Shapes } from '../shapes.ts';
import { bindCall, type Subject } from './binding.ts';
import { readCalls, type WrittenCall } from './calls.ts';
import { readCommentExamples, readExamples } from './docs.ts';
import { addOption, type Options, readOptions } from './options.ts';
import { isPage, isTypes, readSources, type Source } from './sources.ts';
import { addDeclarations, type Declarations } from './type-samples.ts';
import { readSignatures, type Signature } from './types.ts';

export type { Subject };

export interface Seed {
  probe: Probe;
  /** The result that the head's docs give for the last step, and the page that does. */
  stated?: { value: Value; page: string };
  /** `kept`: someone wrote this call, and both sides have it. `edited`: only one side has it. */
  age?: 'kept' | 'edited';
}

export interface Seeds {
  seeds: Seed[];
  shapes: Shapes;
  /** What the docs show that may be input. */
  texts: string[];
  options: Options;
  /** The text of each file that was read, as the base has it. */
  oldSources: string[];
}

type Parse = (source: Source) => File | undefined;

/** A subject's own declaration, else that of a declaration file, else the only one with that name. */
function signaturesFor(subject: Subject, callee: string, named: Signature[]): Signature[] {
  const own = named.filter(({ file }) => file === subject.file);
  if (!subject.entry) return own;
  const stem = subject.file.replace(/\.\w+$/, '.d.');
  const isOwnTypes = (file: string): boolean => file.startsWith(stem) || /(^|\/)index\.d\.\w+$/.test(file);
  const declared = named.filter(({ file }) => isTypes(file) && (callee !== 'default' || isOwnTypes(file)));
  if (own.length + declared.length > 0) return [...declared, ...own];
  return callee !== 'default' && new Set(named.map(({ file }) => file)).size === 1 ? named : [];
}

function callsIn(source: Source, parse: Parse, found: Seeds): { call: WrittenCall; isExample: boolean }[] {
  const { file, text } = source;
  if (isPage(file)) {
    const { calls, texts } = readExamples(text);
    found.texts.push(...texts);
    return calls.map((call) => ({ call, isExample: true }));
  }
  const tree = source.onHead || isTest(file) ? parse(source) : undefined;
  const written = tree && isScript(file) ? readCalls(tree.program, text, { followData: isTest(file) }) : [];
  return [
    ...written.map((call) => ({ call, isExample: false })),
    ...(tree ? readCommentExamples(tree) : []).map((call) => ({ call, isExample: true })),
  ];
}

function addWritten(
  sources: Source[],
  subjects: Subject[],
  files: Map<string, unknown>,
  parse: Parse,
  found: Seeds,
): void {
  const known = new Map<string, { seed: Seed; sides: Set<boolean> }>();
  for (const source of sources) {
    const { file, onHead, edited } = source;
    for (const { call, isExample } of callsIn(source, parse, found)) {
      const last = call.steps.at(-1) as Step;
      for (const subject of subjects) {
        const probe = bindCall(call, { file, isExample }, subject, files);
        // An example may call a method of something that it never shows the making of.
        if (!probe && isExample && subject.entry) {
          found.shapes.suggest(subject.id, `#${last.path.at(-1)}`, last.args);
          found.shapes.advertise(subject.id, `#${last.path.at(-1)}`, true);
        }
        if (!probe) continue;
        const key = JSON.stringify(probe);
        const { seed, sides } = known.get(key) ?? { seed: { probe } as Seed, sides: new Set<boolean>() };
        known.set(key, { seed, sides });
        for (const side of edited && (isTest(file) || isPage(file)) ? [onHead] : [true, false]) sides.add(side);
        if (isExample || isTest(file)) seed.age = sides.size > 1 ? 'kept' : 'edited';
        if (onHead && isExample && call.stated) seed.stated ??= { value: call.stated, page: file };
        // Code that is not public owes nothing to the callers that it had before.
        const showsUse = !call.refused && (onHead || subject.isPublic);
        const step = probe.steps.at(-1) as Step;
        if (isExample || isTest(file)) found.shapes.advertise(subject.id, calleeOf(step), isExample);
        found.shapes[showsUse ? 'add' : 'suggest'](subject.id, calleeOf(step), step.args);
      }
    }
  }
  found.seeds.push(...[...known.values()].map(({ seed }) => seed));
}

/** The head's types alone: a type that it narrowed is the author's word that the old input is no longer valid. */
function addDeclared(sources: Source[], subjects: Subject[], parse: Parse, { seeds, shapes, options }: Seeds): void {
  const scripts = sources
    .filter(({ file, onHead }) => onHead && !isTest(file) && !isPage(file))
    .flatMap((source) => [parse(source)?.program ?? []].flat().map((program) => ({ ...source, program })));
  const [known, written]: [Declarations, Map<string, string>] = [new Map(), new Map()];
  for (const { file, program, text } of scripts) {
    addDeclarations(program, text, known, written);
    if (isScript(file)) readOptions(program, text, options);
  }
  const signatures = new Map<string, Signature[]>();
  for (const signature of scripts.flatMap(({ file, program, text }) => readSignatures(file, program, text, known))) {
    signatures.set(signature.callee, [...(signatures.get(signature.callee) ?? []), signature]);
  }
  for (const subject of subjects) {
    const learn = (callee: string): Value[][] => {
      const named = signatures.get(callee) ?? [];
      const own = signaturesFor(subject, callee, named);
      const likely = own.length > 0 || !subject.entry || callee === 'default' ? own : named.slice(0, 2);
      const calls = likely.flatMap((signature) => signature.calls);
      for (const args of calls) shapes[own.length > 0 ? 'add' : 'suggest'](subject.id, callee, args);
      return calls;
    };
    [...signatures.keys()].filter((callee) => callee.startsWith('#')).forEach(learn);
    for (const { path, isClass } of subject.callables) {
      const steps = learn(calleeOf({ path })).map((args) => ({ path, args, construct: isClass || undefined }));
      seeds.push(...steps.map((step) => ({ probe: { target: subject.id, steps: [step] } })));
    }
  }
}

/** Calls to start from, out of tests, docs, callers and types, and the shapes of input that these show. */
export async function gatherSeeds(frozen: Frozen, subjects: Subject[]): Promise<Seeds> {
  const [sources, files] = await Promise.all([readSources(frozen, subjects), frozen.repo.list(frozen.head)]);
  const parse = memo((source: Source) => parseScript(source.file, source.text));
  const oldSources = sources.filter(({ onHead, edited }) => !(onHead && edited)).map(({ text }) => text);
  const found: Seeds = { seeds: [], shapes: new Shapes(), texts: [], options: new Map(), oldSources };
  addWritten(sources, subjects, files, parse, found);
  addDeclared(sources, subjects, parse, found);
  for (const { args } of found.seeds.flatMap(({ probe }) => probe.steps)) {
    const fields = args.flatMap((arg) => (arg.kind === 'object' ? arg.entries : []));
    for (const [name, value] of fields) if (found.options.has(name)) addOption(found.options, name, [value]);
  }
  return found;
}

/** Takes in the calls that the tests were seen to make, and gives those that reading them did not find. */
export function withRecorded({ seeds, shapes }: Seeds, calls: { probe: Probe; refused: boolean }[]): Seed[] {
  const known = new Set(seeds.map(({ probe }) => probe.target + renderProgram(probe)));
  const fresh = calls.filter(({ probe }) => !known.has(probe.target + renderProgram(probe)));
  for (const { probe, refused } of fresh) {
    const step = probe.steps.at(-1) as Step;
    shapes[refused ? 'suggest' : 'add'](probe.target, calleeOf(step), step.args);
    shapes.advertise(probe.target, calleeOf(step), false);
  }
  return fresh.map(({ probe }) => ({ probe }));
}
