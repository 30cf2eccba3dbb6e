// Answers each line of JSON on file descriptor 3 with one line, in order.
import net from 'node:net';
import readline from 'node:readline';
import vm from 'node:vm';
import { messageOf } from '../../../errors.ts';
import { memo } from '../../../memo.ts';
import { REACHED, type Request, type Surface, type Trace } from '../protocol.ts';
import { load } from './load.ts';
import { observe } from './observe.ts';
import { real } from './pin.ts';
import { surfaceOf } from './surface.ts';

const PATIENCE_MS = 200;
const { stringify, parse } = JSON;
const reached = new Set<number>();
const loaded = memo((address: string) => load(parse(address)));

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
  reached.clear();
  const steps = await observe(compiled(subject), PATIENCE_MS);
  cleanPrototypes();
  return { steps, reached: [...reached].sort((a, b) => a - b) };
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
// A module may fail later, from a timer or a server that it started as it loaded.
process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});
void serve();
