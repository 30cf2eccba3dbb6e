import fs from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { messageOf, WrongCall } from '../errors.ts';

/** `-` is standard input. */
export async function readInput(file: string): Promise<string> {
  try {
    return file === '-' ? await text(process.stdin) : new TextDecoder().decode(await fs.readFile(file));
  } catch (error) {
    throw new WrongCall(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

/** Fails before the run, and not after it, where a report could not be written. */
export async function checkWritable(file: string): Promise<void> {
  try {
    await fs.mkdir(path.dirname(file), { recursive: true });
    const existing = await fs.stat(file).catch(() => undefined);
    if (existing?.isDirectory()) throw new Error('it is a folder');
    await fs.access(existing ? file : path.dirname(file), fs.constants.W_OK);
  } catch (error) {
    throw new WrongCall(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
