/** Commands joined by `&&`, and whatever follows from the first `||` on, as it was written. */
export interface ShellList {
  chain: string[];
  otherwise: string;
}

const TOKEN = /\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|`[^`]*`|&&|\|\||[<>]&|<<|\$\{[^{}]*\}|\w+|[\s\S]/g;
/** Syntax in which `;` and `&&` mean something else, or by which a step depends on the shell that ran the last. */
const COMPOUND = /^(if|for|while|until|case|function|set|trap|alias)\s|^\{|^\w+\s*\(\)/;
const UNSPLITTABLE = new Set(['&', '<<', '#', "'", '"', '`']);
const MAX_SCRIPT = 16_000;

/** Splits a script where that is sure to keep its meaning. Shell libraries give words, and lose the text as written. */
export function splitScript(script: string): ShellList[] | undefined {
  if (script.length > MAX_SCRIPT) return undefined;
  const lists: ShellList[] = [];
  let list: ShellList = { chain: [], otherwise: '' };
  let [command, depth] = ['', 0];
  for (const token of [...(script.match(TOKEN) ?? []), ';']) {
    if (UNSPLITTABLE.has(token) || /^"[^`]*(`|\$\()/.test(token)) return undefined;
    if (token === '(') depth += 1;
    if (token === ')') depth -= 1;
    const continues = token === '\n' && /(^|\|)$/.test(command.trim());
    if (depth !== 0 || continues || !['&&', '||', ';', '\n'].includes(token)) {
      command += token;
      continue;
    }
    const text = command.trim();
    const ends = token === ';' || token === '\n';
    command = '';
    if (COMPOUND.test(text) || text.endsWith('\\')) return undefined;
    if (!text && ends && list.chain.length === 0) continue;
    if (!text) return undefined;
    if (list.otherwise) list.otherwise += ` ${text}`;
    else list.chain.push(text);
    if (!ends && (list.otherwise || token === '||')) list.otherwise += ` ${token}`;
    if (!ends) continue;
    lists.push(list);
    list = { chain: [], otherwise: '' };
  }
  return depth === 0 && command === '' ? lists : undefined;
}
