import { quote } from '../render.ts';

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const TAKEN = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof undefined var void while with yield
  assert calls exports mock module recorded require test`.split(/\s+/),
);
/** What the code of an argument may use. */
const GLOBAL =
  /^(Array|Boolean|Buffer|Date|Error|JSON|Map|Math|Number|Object|Promise|RegExp|Set|String|Symbol|URL|console|set(Timeout|Immediate))$/;

export function member(root: string, ...path: string[]): string {
  return root + path.map((name) => (IDENTIFIER.test(name) ? `.${name}` : `[${quote(name)}]`)).join('');
}

/** Gives a variable's name that is as near to the wish as the language and the names so far allow. */
export type Namer = (wish: string) => string;

export function namer(): Namer {
  const given = new Set<string>();
  return (wish) => {
    const word = IDENTIFIER.test(wish) ? wish : wish.replace(/\W+(\w?)/g, (_, next) => next.toUpperCase());
    const stem = IDENTIFIER.test(word) && !TAKEN.has(word) && !GLOBAL.test(word) ? word : 'subject';
    let name = stem;
    for (let n = 2; given.has(name); n++) name = `${stem}${n}`;
    given.add(name);
    return name;
  };
}
