import type { Reading } from './assertion.ts';
import { hasReservation, isPast, QUALIFIED } from './hedges.ts';
import type { Passage } from './passages.ts';
import { PATHS } from './shape.ts';

type Kind = 'untouched' | 'exists' | 'removed';

const PLACE = '(?:files?|folders?|director(?:y|ies))';
const WITHIN = '(?:in|under|inside)';
const NAMED = `(?:(?:the|a|an|new) )*(?:${PLACE} (?:${WITHIN} )?)?(${PATHS})(?: (${PLACE}))?`;
const AUTHOR = '(?:(?:i|we|it|this(?: (?:pr|change|commit|patch|pull request))?) )?';
const IS =
  '(?:(?:is|are|was|were|has been|have been|remains?|stays?|left|completely|entirely|deliberately|intentionally) )*';
const CHANGED = '(?:touched|changed|modified|edited|altered)';
const START =
  '(?:^(?:✓ |note: )?|; |, (?:and |but |so )?| and (?=i |we |no |nothing |did |left |removed |deleted |added |¶))';
const END =
  '(?: at all| here| (?:by|in) this (?:pr|change|commit|patch|pull request|branch))?(?=[.!]?$|[;,:]| [(|—–-]| and )';

const PHRASES: [Kind, string][] = [
  ['untouched', `${NAMED}(?::| \\|)? ${IS}(?:untouched|unchanged|unmodified|(?:not|never) ${CHANGED})`],
  ['untouched', `${NAMED} (?:wasn't|weren't|isn't|aren't|(?:has|have)(?: not|n't)(?: been)?) ${CHANGED}`],
  ['untouched', `${NAMED} did(?: not|n't) change`],
  [
    'untouched',
    `${AUTHOR}(?:(?:did|does|have|has)(?: not|n't)|never) (?:touch|change|modify|edit|${CHANGED}) (?:(?:anything|any files?) ${WITHIN} )?${NAMED}`,
  ],
  [
    'untouched',
    `${AUTHOR}(?:made |makes |there (?:are|were) )?no (?:changes?|edits?|modifications?) (?:(?:were |was )?made )?(?:to|${WITHIN}) ${NAMED}`,
  ],
  ['untouched', `(?:nothing|no files?) ${WITHIN} ${NAMED} ${IS}${CHANGED}`],
  ['untouched', `${AUTHOR}(?:left|leaves) ${NAMED} (?:untouched|unchanged|alone)`],
  ['untouched', `(?:untouched|unchanged|not ${CHANGED}): ${NAMED}`],
  ['exists', `${AUTHOR}(?:added|adds|created|creates|wrote):? ${NAMED}(?: (?:with|which|that|covering) .*)?`],
  ['exists', `${NAMED} (?:exists?|(?:is|are|was|were|has been|have been) (?:added|created))`],
  ['exists', `(?:the )?(?:new )?(?:tests?|plan|docs|code) (?:is|are|lives?) in ${NAMED}`],
  ['removed', `${AUTHOR}(?:removed|removes|deleted|deletes):? ${NAMED}`],
  ['removed', `${NAMED} (?:no longer exists?|(?:is|are|was|were|has been|have been) (?:removed|deleted|gone))`],
];

let patterns: [Kind, RegExp][] | undefined;

function isNarrowed(before: string, phrase: string, after: string): boolean {
  const hasPreamble = /^(in|on|for|with|at|from|\w+ly|\w+-wise)\b/.test(before);
  const hasAside = /^(,| [(—–-])(?! ?(as|and|so|per)\b)|\b(just|moved|renamed|behaviou?r\w*|since)\b/.test(after);
  // "It does not modify package.json" may describe what a feature does when it runs.
  const mayBeFeature = /\bit (does|leaves|makes|never)|\b(is|are) never\b/.test(phrase);
  return hasPreamble || hasAside || mayBeFeature || hasReservation(before + after);
}

function readingsOf(kind: Kind, match: RegExpExecArray, { form, namesIn }: Passage): Reading[] {
  const [phrase, marks = '', place] = match;
  const [before, after] = [form.slice(0, match.index), form.slice(match.index + phrase.length)];
  const doubt = isNarrowed(before, phrase, after) ? QUALIFIED : undefined;
  return namesIn(marks).map((name) => {
    const isFolder = place !== undefined && !place.startsWith('file') && !/[/*]$/.test(name);
    return { assertion: { kind, path: isFolder ? `${name}/` : name }, doubt };
  });
}

/** What a sentence says of files and folders. */
export function readPaths(passage: Passage): Reading[] {
  if (!passage.form.includes('¶') || isPast(passage.form)) return [];
  patterns ??= PHRASES.map(([kind, phrase]) => [kind, new RegExp(START + phrase + END, 'g')]);
  return patterns.flatMap(([kind, pattern]) =>
    [...passage.form.matchAll(pattern)].flatMap((match) => readingsOf(kind, match, passage)),
  );
}
