import { isUtf8 } from 'node:buffer';
import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { messageOf, WrongCall } from '../errors.ts';
import { checkList, type NamedCheck, namedCheck } from '../policy/checks.ts';
import { parseYaml } from '../policy/parse.ts';
import { filePath, list } from '../policy/values.ts';
import { readInput } from './files.ts';

const MAX_BYTES = 32 * 2 ** 20;

/** The text files at these paths of a folder, by their path from it. */
async function readBeside(folder: string, paths: string[]): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  let bytes = 0;
  async function add(name: string): Promise<void> {
    const file = path.join(folder, name);
    const stats = await fs.stat(file);
    if (stats.isDirectory()) {
      for (const entry of (await fs.readdir(file)).sort()) await add(path.posix.join(name, entry));
      return;
    }
    bytes += stats.size;
    if (bytes > MAX_BYTES) throw new Error(`they are larger than ${MAX_BYTES / 2 ** 20} MB`);
    const content = stats.isFile() ? await fs.readFile(file) : undefined;
    if (!content || !isUtf8(content)) throw new Error(`${name} is not a UTF-8 text file`);
    files[name] = content.toString();
  }
  for (const name of paths) await add(path.posix.normalize(name));
  return files;
}

/** Reads the file of `--checks`. Each check carries its files, so that the digest covers them. */
export async function readPrivateChecks(file: string): Promise<NamedCheck[]> {
  const below = filePath.refine((name) => !name.split('/').includes('..'), "expected a path in this file's folder");
  const privateCheck = namedCheck.safeExtend({ beside: list(below) }).refine(({ criterion }) => !criterion, {
    path: ['criterion'],
    message: 'a private check cannot be a criterion, which a model would have to read',
  });
  const schema = z.strictObject({ checks: checkList(privateCheck) });
  const { value, problem } = parseYaml(await readInput(file), schema, 'the file');
  if (problem) throw new WrongCall(`${file}, line ${problem.line}: ${problem.message}`);
  if (value.checks.length === 0) throw new WrongCall(`${file} holds no checks.`);
  return Promise.all(
    value.checks.map(async ({ beside, ...check }) => {
      const files = await readBeside(path.dirname(file), beside).catch((error: unknown) => {
        throw new WrongCall(`${file}: cannot take the files beside it for "${check.name}": ${messageOf(error)}`);
      });
      return { ...check, files: { ...files, ...check.files } };
    }),
  );
}
