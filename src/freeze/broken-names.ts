import type { Sentence } from './sentences.ts';

/** Inline code, a word or path, or a mark of punctuation. */
const TOKEN = /`[^`]*`|(?:\.\/)?[\w$@]+(?:[./#-][\w$]+)*(?:\(\))?|[^\s\w]/g;
const LOOKS_LIKE_CODE = /^`[\w$@./#-]+(\(.*\))?`$|^[a-z]+[A-Z]|\w_\w|\(\)$|^\.\//;
const TAKES_AWAY = /^((remov|delet|renam|replac|retir)(e|es|ed|ing)|drop(s|ped|ping)?|unexport(s|ed)?)$/;
const NOUN =
  'functions?|methods?|exports?|helpers?|class(?:es)?|constants?|alias(?:es)?|api|entry|point|modules?|subpath';
const INPUT = 'options?|arguments?|parameters?|params?';
const BEFORE_NAME = new RegExp(
  `^(the|an?|old|unused|deprecated|legacy|public|exported|obsolete|first|second|third|last|support|for|of|and|,|:|${NOUN}|${INPUT})$`,
);
const AFTER_NAME = new RegExp(`^(and|to|from|in|as|because|since|with|support|builds?|\\W|${NOUN}|${INPUT})$`);
const IS_INPUT = new RegExp(`^(${INPUT})$`);
const BROKEN_SUBJECT = new RegExp(
  `(?<![\\w§])([\\w$§./-]{1,80})(?:\\(\\))?(?: (?:${NOUN}|${INPUT}))? (?:(?:is|are|was|were|(?:has|have) been|(?:should|must) be)(?: now)? (?:removed|dropped|deleted|renamed|gone|no longer (?:exported|public|available|supported|optional))|(?:is|are) now (?:required|mandatory|private|internal)|now (?:requires?|throws?)|no longer (?:accepts?|exists?))\\b`,
);
const MADE_STRICTER = /\bma[kd]es? (?:the )?([\w$§]{1,80})(?: \w+)? (?:private|internal|required|mandatory)\b/;
const LEAVES_COMMONJS = /\besm[ -]only\b|\bpure esm\b|\b(move|switch|migrate|convert)\w{0,2} to esm\b/;

/** `Cart.add()` and `./cart` are also known by their parts. Lower case, as prose is careless about it. */
export function spellings(name: string): string[] {
  const bare = name.replace(/`|\(.*/g, '').toLowerCase();
  return [bare, ...bare.replace(/\.[cm]?[jt]sx?$/, '').split(/[./#]/)].filter(Boolean);
}

export function tokensOf({ text }: Sentence): string[] {
  return text.match(TOKEN) ?? [];
}

export function looksLikeCode(token: string): boolean {
  return LOOKS_LIKE_CODE.test(token);
}

/** The direct objects of "remove" and the like: `label` in "drop the label export", but not in "remove dots from label". */
function objectsOfRemoval(tokens: string[]): string[] {
  const names: string[] = [];
  let expecting = false;
  for (const [index, token] of tokens.entries()) {
    const word = token.toLowerCase();
    const previous = tokens[index - 1]?.toLowerCase() ?? '';
    if (TAKES_AWAY.test(word) || (word === 'exporting' && /^stop/.test(previous))) expecting = true;
    else if (!expecting || BEFORE_NAME.test(word) || (word === 'from' && IS_INPUT.test(previous))) continue;
    else if (
      /^[\w$`]|^\.\//.test(word) &&
      (looksLikeCode(token) || AFTER_NAME.test(tokens[index + 1]?.toLowerCase() ?? '.'))
    ) {
      names.push(token);
      expecting = BEFORE_NAME.test(tokens[index + 1]?.toLowerCase() ?? '.');
    } else expecting = false;
  }
  return names;
}

/** What a sentence says is removed, renamed or newly demanding. */
export function brokenNames(sentence: Sentence): string[] {
  const tokens = tokensOf(sentence);
  if (LEAVES_COMMONJS.test(sentence.prose)) return ['CommonJS', ...objectsOfRemoval(tokens)];
  const subject = (BROKEN_SUBJECT.exec(sentence.prose) ?? MADE_STRICTER.exec(sentence.prose))?.[1];
  if (subject === undefined) return objectsOfRemoval(tokens);
  const named = tokens.filter(looksLikeCode);
  return subject === '§' || /^(it|this|that|they|which)$/.test(subject) ? named : [subject, ...named];
}
