import type { ChangedFile } from '../../freeze/diff.ts';
import { isScript, isTest } from '../../freeze/file-kinds.ts';

export const MAX_SCRIPT_BYTES = 2 ** 20;

const NOT_AUTHORED =
  /(^|\/)(node_modules|vendor(ed)?|third[_-]party|dist|compiled|_*generated_*|\.yarn|_*(test)?fixtures?_*|testdata)\/|[.-](min|bundle|gen|generated)\.\w+$|(^|\/)\.pnp\./;
const GENERATED_HEADER =
  /@generated|auto-?generated|(code|file( is| was)?|automatically) generated|do not (edit|modify)/i;
const SAMPLE =
  /(^|\/)(examples?|demos?|samples?|playgrounds?|templates?|bench(marks?)?|mocks?|docs?)\/|\.(stories|bench|tst)\.\w+$/;
const OTHER_SOURCE =
  /\.(py|go|rs|java|kt|scala|rb|php|cs|swift|c|cc|cpp|h|hpp|m|dart|exs?|lua|zig|sh|sql|vue|svelte|astro|coffee)$/;
const MINIFIED_LINE_LENGTH = 250;

function isAuthored({ path, kind }: ChangedFile): boolean {
  return kind === 'text' && !NOT_AUTHORED.test(path);
}

export function isOwnScript(file: ChangedFile): boolean {
  return isAuthored(file) && isScript(file.path);
}

export function isOtherSource(file: ChangedFile): boolean {
  return isAuthored(file) && OTHER_SOURCE.test(file.path);
}

export function isTestOrSample(path: string): boolean {
  return isTest(path) || SAMPLE.test(path);
}

export function looksGenerated(source: string): boolean {
  const header = source.slice(0, 500).split('\n');
  if (header.some((line) => /^\s*(\/\/|\/?\*)/.test(line) && GENERATED_HEADER.test(line))) return true;
  return source.length > MINIFIED_LINE_LENGTH * (source.split('\n').length + 1);
}
