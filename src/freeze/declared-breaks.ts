import { brokenNames, looksLikeCode, spellings, tokensOf } from './broken-names.ts';
import { isBoilerplate, type Sentence } from './sentences.ts';

export interface DeclaredBreak {
  /** The author's sentence. */
  text: string;
  /** Called a break, and not only described as a removal. */
  explicit: boolean;
  /** It names no identifier, and so covers all. */
  general: boolean;
  /** What it covers by name, in lower case. */
  names: Set<string>;
}

const BANG = /^\w+(\([^()]*\))?!:/;
const BREAKING =
  /\bbreaking[ -](api )?changes?\b|^\W{0,4}breaking ?([:\])!]|$)|\bis breaking\W*$|\b(backwards?[ -]incompatible|bc[ -]breaks?|semver[ -]major|major (release|version bump))\b|\bbreaks (backwards? )?compatibility|^(chore(\(\w+\))?: )?release:? v?[1-9]\d*\.0\.0\W*$/;
const DENIAL = /\b(no(?! longer)|not|non|none|nothing|never|without|avoids?|avoiding|zero|would|could|might)\b|n't\b/;
const ELSEWHEN =
  /\b(next|future|later|upcoming|previous|last) (\w+ )?(major|release|version|pr)\b|\b(follow-up|todo|restores?|reverts?)\b/;
const ANSWERS_NO =
  /^\W*(no(?! longer)|none|nope|nothing|n\/?a|false|not applicable|there (are|is) no(ne)?)\b|^[^\w§]*$/;
const ANSWERS_YES = /^\W*(yes|true)\b/;
/** A heading, or a line that stands for one. */
const LABEL = /^\W{0,4}(breaking([ -]changes?)?|bc[ -]breaks?)\W{0,4}$/;
/** Plain words after "drop" that stand for many things. */
const NO_IDENTIFIER = /s$|\d|^(node|esm|umd|amd|ie|code)$/i;

function saysBreaking({ prose }: Sentence): boolean {
  if (BANG.test(prose)) return true;
  const found = BREAKING.exec(prose);
  if (!found) return false;
  const [before, after] = [prose.slice(0, found.index), prose.slice(found.index + found[0].length)];
  if (!/\w/.test(before) && /^\W{0,2}[:|]/.test(after)) return !ANSWERS_NO.test(after);
  const denied = DENIAL.test(before) || /^\W*(no|none|n\/a)\b|^ (is|are) not\b/.test(after);
  return !denied && !ELSEWHEN.test(prose) && !/^(i|we) have\b/.test(prose);
}

function describe(sentence: Sentence, explicit: boolean, code: Set<string>): DeclaredBreak {
  const tokens = tokensOf(sentence);
  const broken = brokenNames(sentence);
  const identifies =
    tokens.some((token) => looksLikeCode(token) || code.has(token.toLowerCase())) ||
    broken.some((name) => !NO_IDENTIFIER.test(name));
  const names = new Set((explicit ? [...tokens, ...broken] : broken).flatMap(spellings));
  return { text: sentence.text, explicit, general: explicit && !identifies, names };
}

/** The breaks that one document declares. A label or a template's question counts by what follows it. */
export function breaksIn(sentences: Sentence[]): DeclaredBreak[] {
  const code = new Set(sentences.flatMap(tokensOf).filter(looksLikeCode).flatMap(spellings));
  const breaks: DeclaredBreak[] = [];
  let question: Sentence | undefined;
  let labelled: Sentence['statement'] | 'next' | undefined;
  for (const sentence of sentences) {
    const { prose, statement, text } = sentence;
    if (question && ANSWERS_YES.test(prose)) {
      breaks.push({ ...describe(sentence, true, code), text: `${question.text} ${text}` });
    }
    const isLabel = LABEL.test(prose) && statement.kind !== 'ticked' && !prose.endsWith('.');
    question = BREAKING.test(prose) && /\?\W{0,3}$/.test(prose) ? sentence : undefined;
    if (isLabel || statement.kind === 'heading') labelled = isLabel && !question ? 'next' : undefined;
    if (isLabel || (statement.kind === 'heading' && !BANG.test(prose)) || isBoilerplate(sentence)) continue;

    // Under a label, the first sentence and each further bullet's first sentence is a break.
    const nextBullet = typeof labelled === 'object' && labelled !== statement && statement.kind === 'item';
    const listed = (labelled === 'next' || nextBullet) && !ANSWERS_NO.test(prose);
    if (listed) labelled = statement;
    else if (labelled !== statement) labelled = undefined;

    if (listed || saysBreaking(sentence)) breaks.push(describe(sentence, true, code));
    else if (!DENIAL.test(prose) && !ELSEWHEN.test(prose)) breaks.push(describe(sentence, false, code));
  }
  return breaks.filter(({ explicit, names }) => explicit || names.size > 0);
}
