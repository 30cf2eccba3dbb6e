/**
 * A sentence in lower case, with a mark for each name in it: `⌘` for commands, `¶` for paths and `§` for other code.
 * After `⌘` or `¶` stands one private character for each name of a list, so that no word in a name is ever a keyword.
 */
export interface Shape {
  form: string;
  /** The names behind the marks in a piece of `form`. */
  namesIn(piece: string): string[];
}

const FIRST_INDEX = 0xe000;
const INDEX = '[\\ue000-\\uf8ff]';
export const COMMANDS = `⌘${INDEX}+`;
export const PATHS = `¶${INDEX}+`;

const WORD = '[\\w:.-]*\\w';
const ARGUMENT = '(?: --(?= )| --?[a-zA-Z][\\w=-]*| [\\w*-]*[./][\\w./*-]*[\\w*/])';
const SCRIPT_CALL = `npm (?:run(?:-script)? ${WORD}|test\\b(?!:)|ci\\b)|(?:pnpm|yarn)(?: run)? ${WORD}`;
const TOOL_CALL = `npx (?:vitest run|${WORD})|node --test|(?:tsc|pytest|cargo test|go test|vitest run)\\b`;
const BARE_COMMAND = `(?:${SCRIPT_CALL}|npm test\\b|${TOOL_CALL})${ARGUMENT}*`;
const BARE_PATH = '[\\w.*-]*(?:/|\\.(?=[a-zA-Z]))(?:[\\w./*-]*[\\w/*])?';
const NAME = new RegExp(`\`([^\`]*)\`|(?<![\\w./*@:-])(?:(${BARE_COMMAND})|(${BARE_PATH}))`, 'g');
const OPENS_WITH_COMMAND = new RegExp(`^\`?(?:${BARE_COMMAND})`);
const COMMAND_LINE =
  /^(?:(?:\$ |[A-Z_]+=\S* )|\.\/\S+ |\.\/\S+\.sh$|[a-z][\w-]* [^=]|[a-z-]+:[\w:-]+$|(?:tsc|jest|vitest|mocha|pytest|make)$)/;
const PATH = /^[\p{L}\p{N}_.*/[\]{},+@-]+$/u;
const NO_PATH = /^(e\.g|i\.e|and\/or|\/|[\d./]+)$/i;
const LIST = new RegExp(`([⌘¶])${INDEX}(?:(?:,? (?:and|or|nor|[&+/])|,) \\1${INDEX})+`, 'g');
const RESERVED = /[⌘¶§\ue000-\uf8ff]|\ufe0f/gu;

export function opensWithCommand(line: string): boolean {
  return OPENS_WITH_COMMAND.test(line);
}

export function shapeOf(sentence: string): Shape {
  const names: string[] = [];
  const marked = (mark: string, name: string): string => mark + String.fromCharCode(FIRST_INDEX + names.push(name) - 1);
  function mark(whole: string, code?: string, command?: string, path?: string): string {
    if (command) return marked('⌘', command);
    if (path) return NO_PATH.test(path) ? whole : marked('¶', path);
    const name = code?.trim() ?? '';
    if (COMMAND_LINE.test(name)) return marked('⌘', name.replace(/^\$ /, ''));
    return PATH.test(name) ? marked('¶', name) : '§';
  }
  const form = sentence
    .replace(RESERVED, '')
    .replace(NAME, mark)
    .replaceAll('’', "'")
    .toLowerCase()
    .replace(/[✅✔✓☑🟢]|:(white|heavy)_check_mark:/gu, '✓')
    .replace(/[❌✗✘🔴]|:x:/gu, '✗')
    .replace(/^• /, '');
  const indexesIn = (piece: string): string[] => piece.match(new RegExp(INDEX, 'g')) ?? [];
  return {
    form: form.replace(LIST, (list, sign) => sign + indexesIn(list).join('')),
    namesIn: (piece) => indexesIn(piece).map((index) => names[index.charCodeAt(0) - FIRST_INDEX] ?? ''),
  };
}
