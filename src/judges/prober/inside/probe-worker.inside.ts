// Answers each line of JSON on file descriptor 3 with one line, in order.
import net from 'node:net';
import readline from 'node:readline';
import vm from 'node:vm';
import { messageOf } from '../../../errors.ts';
import { memo } from '../../../memo.ts';
import { BRANCH, MAX_BRANCHES, REACHED, type Request, type Surface, type Trace } from '../protocol.ts';
import { fieldsOf } from './fields.ts';
import { load } from './load.ts';
import { observe } from './observe.ts';
import { real } from './pin.ts';
import { snapshot } from './snapshot.ts';
import { surfaceOf } from './surface.ts';

const PATIENCE_MS = 200;
const { stringify, parse } = JSON;
const reached = new Set<number>();
const hit = new Uint8Array(MAX_BRANCHES);
let [branches, work] = [[] as number[], 0];
const loaded = memo((address: string) => load(parse(address)));
const restorer = memo(snapshot);

/** A branch has two ids: one for each way that its condition can go. */
function takeBranch(first: number, condition: unknown): unknown {
  const id = condition ? first + 1 : first;
  work++;
  if (hit[id] === 0) {
    hit[id] = 1;
    branches.push(id);
  }
  return condition;
}

/** A probe that pollutes the prototype must not change what later ones see. */
function cleanPrototypes(): void {
  for (const prototype of [Object.prototype, Array.prototype, Function.prototype]) {
    for (const key of Object.keys(prototype)) Reflect.deleteProperty(prototype, key);
  }
}

async function answer({ address, by, program }: Request): Promise<Surface | Trace> {
  const { subject } = await (by ? load(address, by) : loaded(stringify(address)));
  if (program === undefined) return surfaceOf(subject);
  const compiled = vm.compileFunction(`'use strict'; return ${program}`, ['subject'], {
    filename: 'pair-verify-probe',
  });
  const restore = restorer(subject);
  reached.clear();
  for (const id of branches) hit[id] = 0;
  [branches, work] = [[], 0];
  const results: unknown[] = [];
  const steps = await observe(compiled(subject), PATIENCE_MS, results);
  cleanPrototypes();
  const ran = { reached: [...reached].sort((a, b) => a - b), branches: String.fromCharCode(...branches), work };
  const fields = fieldsOf(results);
  restore();
  return { steps, ...ran, fields };
}

async function serve(): Promise<void> {
  const channel = new net.Socket({ fd: 3 });
  for await (const line of readline.createInterface({ input: channel })) {
    const reply = await answer(parse(line)).catch((error: unknown) => ({ error: messageOf(error) }));
    channel.write(`${stringify(reply)}\n`);
  }
  real.exit(0);
}

Reflect.set(globalThis, REACHED, reached);
Reflect.set(globalThis, BRANCH, takeBranch);
// A module may fail later, from a timer or a server that it started as it loaded.
process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});
void serve();
