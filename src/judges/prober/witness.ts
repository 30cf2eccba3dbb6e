import fs from 'node:fs';
import path from 'node:path';
import { distDir } from '../../product.ts';
import { WITNESS_DIR } from '../../proof/witness.ts';
import type { Witness } from '../../report/schema.ts';
import { isRepositoryPath } from '../../workspace/tree.ts';
import type { Difference } from './difference.ts';
import { testOf } from './plain/assertions.ts';
import { type Placement, placementOf, plainWitnesses, type Test } from './plain/file.ts';
import { member } from './plain/names.ts';
import { object, text } from './probe.ts';
import type { Address, LoadBy, Seen } from './protocol.ts';
import { quote, renderCalls, renderProgram, renderValue } from './render.ts';
import type { Target } from './targets.ts';

const TEST = `${WITNESS_DIR}/witness.mjs`;
const KIT = `${WITNESS_DIR}/kit.cjs`;
const TIMEOUT_SECONDS = 90;

/** For what needs a pinned clock or a watchdog, and for values that no literal states. */
export function harnessWitness(lines: string[], program = 'probe-kit'): Witness {
  const test = `import assert from 'node:assert/strict';\nimport kit from './kit.cjs';\n\n${lines.join('\n')}\nkit.finish();\n`;
  const kit = fs.readFileSync(path.join(distDir(), 'inside', `${program}.cjs`), 'utf8');
  return { files: { [TEST]: test, [KIT]: kit }, command: `node ${TEST}`, timeout: TIMEOUT_SECONDS };
}

/** The harness's call that loads a module. */
export function loading(address: Address, by?: LoadBy): string {
  const literal = renderValue(
    object(...Object.entries(address).map(([key, value]): [string, ReturnType<typeof text>] => [key, text(value)])),
  );
  return `kit.load(${literal}${by ? `, '${by}'` : ''})`;
}

function show(seen: Seen, aspect: Difference['aspect']): string {
  if (aspect === 'callbacks') return seen.callbacks ? `calls back with ${seen.callbacks}` : 'never calls back';
  if (aspect === 'result') return seen.accident ? `crashes with ${seen.accident}` : seen.result;
  return seen.arguments === 'unchanged'
    ? 'leaves its arguments unchanged'
    : `changes its arguments to ${seen.arguments}`;
}

/** A crash or a hang is repaired by any other ending. Otherwise the base's behaviour is the right one. */
function harnessAssertion({ kind, step, aspect, base }: Difference): string {
  if (kind === 'hang') return `assert.notEqual(calls[${step}]?.result ?? 'hangs', 'hangs');`;
  const result = `calls[${step}]?.result ?? 'hangs'`;
  if (kind === 'crash' || kind === 'refusal') return `assert.match(${result}, /^(returns|resolves|stays pending)/);`;
  if (kind === 'acceptance') return `assert.match(${result}, /^(throws|rejects)/);`;
  return `assert.equal(calls[${step}]?.${aspect}, ${JSON.stringify(base[aspect])});`;
}

/** Witnesses of the one respect in which the head differs, best first: ordinary tests, and then the harness. */
export function witnessesFor(difference: Difference, target: Target): Witness[] {
  const { probe, aspect, base, head } = difference;
  const input = renderCalls(
    probe,
    target.name.replace(/^.*\//, '').replace(/\W+(\w?)/g, (_, next) => next.toUpperCase()),
  );
  const shown = { input, base: show(base, aspect), head: show(head, aspect) };
  const placement = placementOf(target, target.address);
  const test = testOf(difference, placement);
  const harness = harnessWitness([
    `const { subject } = await ${loading(target.address)};`,
    `const calls = await kit.observe(${renderProgram(probe)});`,
    harnessAssertion(difference),
  ]);
  return [...(test ? plainWitnesses(test, placement) : []), harness].map((witness) => ({ ...witness, ...shown }));
}

function loadingTest({ specifier, syntax, name: title }: Placement, name?: string): Test {
  const load = `${syntax}(${quote(specifier)})`;
  if (name === undefined) {
    const line = syntax === 'import' ? `await assert.doesNotReject(${load});` : `assert.doesNotThrow(() => ${load});`;
    return { title: `${title} loads by ${syntax}`, imports: [], lines: [line] };
  }
  const imports = [
    syntax === 'import' ? `import * as exported from ${quote(specifier)};` : `const exported = ${load};`,
  ];
  return name === '()'
    ? { title: `${title} is a function`, imports, lines: ["assert.equal(typeof exported, 'function');"] }
    : {
        title: `${title} exports ${name}`,
        imports,
        lines: [`assert.notEqual(${member('exported', name)}, undefined);`],
      };
}

/** Witnesses that a module loads or, given a name, that it has this export. Best first. */
export function loadingWitnesses(target: Target, address: Address, by: LoadBy, name?: string): Witness[] {
  const { entry } = target;
  const placement = placementOf(target, address);
  if (by && entry) {
    // By its name, so that the witness follows the manifest however a repair rewrites it.
    const link = entry.importsItself ? undefined : entry.packageName;
    Object.assign(placement, { specifier: entry.specifier, syntax: by, transpiled: [false], link });
  }
  const harness = harnessWitness([
    `const loading = ${loading(address, by)};`,
    'await loading.catch((error) => assert.fail(`it does not load: ${error.message}`));',
    ...(name === undefined ? [] : [`assert.ok(kit.exportsOf((await loading).subject).includes(${quote(name)}));`]),
  ]);
  const isLinkable = !placement.link || isRepositoryPath(placement.link);
  return [...(isLinkable ? plainWitnesses(loadingTest(placement, name), placement) : []), harness];
}
