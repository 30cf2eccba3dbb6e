import fs from 'node:fs';
import path from 'node:path';
import { distDir } from '../../product.ts';
import type { Witness } from '../../report/schema.ts';
import type { Difference } from './difference.ts';
import { object, text } from './probe.ts';
import type { Address, LoadBy, Seen } from './protocol.ts';
import { quote, renderCalls, renderProgram, renderValue } from './render.ts';
import type { Target } from './targets.ts';

const TEST = '.pair-verify-witness/witness.mjs';
const KIT = '.pair-verify-witness/kit.cjs';
const TIMEOUT_SECONDS = 90;

function witnessOf(body: string, shown: Pick<Witness, 'input' | 'base' | 'head'>): Witness {
  const test = `import assert from 'node:assert/strict';\nimport kit from './kit.cjs';\n\n${body}\nkit.finish();\n`;
  const kit = fs.readFileSync(path.join(distDir(), 'inside', 'probe-kit.cjs'), 'utf8');
  return { files: { [TEST]: test, [KIT]: kit }, command: `node ${TEST}`, timeout: TIMEOUT_SECONDS, ...shown };
}

function loading(address: Address, by?: LoadBy): string {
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

/** Asserts what the base did, in the one respect in which the head differs. */
export function differenceWitness({ probe, step, aspect, base, head }: Difference, target: Target): Witness {
  const body = [
    `const { subject } = await ${loading(target.address)};`,
    `const calls = await kit.observe(${renderProgram(probe)});`,
    `assert.equal(calls[${step}]?.${aspect}, ${JSON.stringify(base[aspect])});`,
  ];
  const input = renderCalls(
    probe,
    target.name.replace(/^.*\//, '').replace(/\W+(\w?)/g, (_, next) => next.toUpperCase()),
  );
  return witnessOf(body.join('\n'), { input, base: show(base, aspect), head: show(head, aspect) });
}

/** Asserts that a module loads, and that it has these exports. */
export function loadingWitness(
  address: Address,
  by: LoadBy,
  names: string[],
  shown: Pick<Witness, 'input' | 'base' | 'head'>,
): Witness {
  const body = [
    `const loading = ${loading(address, by)};`,
    'await loading.catch((error) => assert.fail(`it does not load: ${error.message}`));',
    'const exported = kit.exportsOf((await loading).subject);',
    ...names.map((name) => `assert.ok(exported.includes(${quote(name)}), ${quote(`${name} is not exported`)});`),
  ];
  return witnessOf(body.slice(0, names.length > 0 ? undefined : 2).join('\n'), shown);
}
