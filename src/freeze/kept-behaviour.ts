import type { Sentence } from './sentences.ts';

const BEHAVIOUR = '(?:behaviou?r(?:al)?|functional(?:ity)?|semantics?)';
const ADJECTIVE = '(?:(?:intended|intentional|observable|external|runtime|user-visible|existing|all|the|any) ){0,2}';
const SUBJECT =
  "(?:(?:this|it)(?: (?:pr|change|commit|patch|pull request|refactor))?(?: is| has| makes| contains|'s)? |there(?: is| are|'s) )?";
const PROMISES = [
  `(?:no|zero|without) ${ADJECTIVE}${BEHAVIOUR}(?: or \\w+)? (?:changes?|differences?)`,
  `(?:no|without) ${ADJECTIVE}changes? (?:in|to|of) ${ADJECTIVE}${BEHAVIOUR}`,
  `(?:does not|doesn't) (?:change|alter|affect) ${ADJECTIVE}${BEHAVIOUR}`,
  `${ADJECTIVE}${BEHAVIOUR} (?:is |stays |remains )?(?:exactly )?(?:unchanged|the same|identical|preserved)`,
  `(?:keeps|preserves) ${ADJECTIVE}behaviou?r(?: the same| unchanged)?`,
  '(?:an? )?(?:pure(?:ly a)?|behaviou?r[ -]preserving) refactor(?:ing)?',
  'refactor(?:ing)? only',
];
const PROMISE = new RegExp(
  `^${SUBJECT}(?:${PROMISES.join('|')})(?: is| are)?(?: intended| expected)?(?: here| at all| in this (?:pr|change|commit))?$`,
);
const CLAUSE_END = /[,;:().!|—–]| - | (?=without\b)| (?:with|and|so) (?=no\b)/;
/** Clauses that add nothing to a promise, as in "Refactoring (no functional changes, no API changes)". */
const FILLER = /^(note|(code )?refactor(ing)?|no [\w ]+ changes?|(just|only) .*)$/;
const HEDGE =
  /\b(except|but|apart from|aside from|other than|besides|beyond|unless|otherwise|however|though|although|mostly|almost|nearly|largely|mainly|hopefully|probably|should|might|may|think|believe|afaik|in theory)\b/;
const SCOPE = /^(in|for|on|when|if|with|by|as|under|to|while|§$)(?!\w)/;
const ABOUT_BEHAVIOUR = new RegExp(`\\b${BEHAVIOUR}\\b|\\bpure(ly a)? refactor`);
const CHANGING_TYPE = /^\W{0,4}(fix|bug ?fix|hotfix|feat|(new )?feature|revert)\b(?!:? (#|https?:))/;
const CHANGES_RESULTS =
  /\b(fix(es|ed|ing)?|corrects?)\b(?!:? (#|https?:))|\b(now|no longer) (also )?(returns?|throws?|accepts?|rejects?|requires?|defaults?|ignores?|supports?|handles?|rounds?)\b|^(one |the only )?(except(ion)?|apart from|other than)\b/;
const SECOND_PURPOSE =
  /\b(bugs?|support|allow|prevent)\b|(\band|\bto|\balso|[,;&+]) (add|change|implement|handle|introduce|enable|disable|return|throw|make|improve|update|drop|raise|lower)s?\b/;

function clausesOf({ prose }: Sentence): string[] {
  return prose
    .split(CLAUSE_END)
    .map((clause) => clause.trim())
    .filter(Boolean);
}

function onlyPromises(sentence: Sentence): boolean {
  return clausesOf(sentence).every((clause) => PROMISE.test(clause) || FILLER.test(clause));
}

function promises(sentence: Sentence): boolean {
  const clauses = clausesOf(sentence);
  if (HEDGE.test(sentence.prose) || clauses.some((clause) => SCOPE.test(clause))) return false;
  return clauses.some((clause) => PROMISE.test(clause));
}

/** Any word on behaviour that is not a plain promise counts against one, since a wrong yes would block a merge. */
function contradicts(sentence: Sentence): boolean {
  const { prose, statement } = sentence;
  if (statement.kind === 'heading') return false;
  if (CHANGING_TYPE.test(prose) || CHANGES_RESULTS.test(prose)) return true;
  return ABOUT_BEHAVIOUR.test(prose) && !promises(sentence);
}

/** A promise beside one bullet, or at the end of a later sentence, is about that part alone. */
function speaksForAll(sentence: Sentence, first: Sentence | undefined, partial: Set<Sentence['statement']>): boolean {
  const { statement } = sentence;
  if (statement.kind === 'heading') return false;
  if (statement.kind === 'paragraph') return onlyPromises(sentence) || sentence === first;
  return !partial.has(statement);
}

/** Whether a title and the sentences beneath it promise, without reservation, that nothing behaves differently. */
export function promisesSameBehaviour(title: Sentence[], body: Sentence[]): boolean {
  if (title.some(({ prose }) => SECOND_PURPOSE.test(prose)) || [...title, ...body].some(contradicts)) return false;
  const [opening] = title;
  const titledRefactor = /^\W{0,4}refactor(ing|ed|s)?\b(?!-)/.test(opening?.prose ?? '');
  if (titledRefactor) return !title.some(({ prose }) => HEDGE.test(prose));
  if (title.some(promises)) return true;
  const partial = new Set<Sentence['statement']>();
  for (const sentence of body) if (!onlyPromises(sentence)) partial.add(sentence.statement);
  return body.filter(promises).some((sentence) => speaksForAll(sentence, body[0], partial));
}
