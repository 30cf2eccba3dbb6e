// Each test here takes the `form` of a sentence, or a piece of one.

const UNREAL =
  /\?|\b(if|unless|whether|once|until|when(ever)?|assuming|provided|should(n't)?|would(n't)?|will|won't|shall|must|may|might|could|ought|needs? to|ha(s|ve) to|going to|hope\w*|probably|likely|maybe|presumably|think|believe|expect(s|ed|ing)?|supposed|please|make sure|ensure|todo|tbd|so that|claim(s|ed)?|says?|said|according|e\.g|for example|untested|unverified|not (yet )?(been )?(run|tested|verified|checked))\b|\w'll\b/;
const INSTRUCTION =
  /^\W*(run|re-?run|try|verify|confirm|check|see|make|get|keep|do not|don't|to \w+|goals?|plan|next|then)\b(?!:? ?\|)(?<!check(?=:))/;
const PAST =
  /\b(before|previous(ly)?|formerly|earlier|originally|initially|at first|used to|yesterday|last (week|month|year|release)|prior to|without (this|the|my|these))\b/;
/** Words of failure that deny one. */
const NO_FAILURE =
  /\b(0|no|zero|without( any)?) (test |type |lint )?(fail(s|ed|ing|ures?)?|errors?|warnings?|problems?|issues?|regressions?)( (or|and) (errors|warnings))?\b|\b(fail(ed|ures)?|errors):? 0\b|\bexit(s|ed)?( with)?( code| status)?:? 0\b/g;
const FAILURE =
  /✗|\b(fail\w*|errors?|red|broken|crash\w*|time[sd]? ?out|exit(s|ed)?( with)?( code| status)?:? [1-9]\d*)\b/;
const RESERVATION =
  /⚠|\b(except\w*|but|apart|aside|other than|besides|beyond|save for|barring|modulo|minus|excluding|ignoring|otherwise|however|(al)?though|mostly|almost|nearly|partial\w*|partly|only|sometimes|usually|flak\w+|intermittent\w*|pre-?existing|unrelated|known|not|never|no longer|cannot)\b|n't\b|[:|/] (no|false|n\/a|skipped|pending) ?([|.]|$)/;
const FRACTION = /\b(\d+) ?(?:\/|of|out of) ?(\d+)\b/g;
const HERE =
  /\b((on|in|with|after|at|by|from|for) (this|the|my|these|that) (branch|changes?|fix|pr|pull request|patch|commit|head|machine|(repo(sitory)? )?root)|(on|at) head|in (ci|full|[\d.]+ ?m?s)|with (all )?\d+ \w+|with flying colou?rs)\b/g;
const SCOPE = /\b(on|in|inside|with|without|under|from|for|after|against|using|at|as of|via|cd|windows|macos|docker)\b/;

export const QUALIFIED = 'the author qualified it';

/** A plan, a condition, a question, a guess or an instruction to the reader. */
export function isUnreal(form: string): boolean {
  return UNREAL.test(form.replace(/\bas expected\b/g, '')) || INSTRUCTION.test(form);
}

export function isPast(form: string): boolean {
  return PAST.test(form.replace(/\b(as|like) before\b|\bbefore and after\b/g, ''));
}

export function withoutDenials(form: string): string {
  return form.replace(NO_FAILURE, '').replace(/\bwith(?= *([.,;:()|]|$))/g, '');
}

export function admitsFailure(form: string): boolean {
  const partial = [...form.matchAll(FRACTION)].some(([, some, all]) => some !== all);
  return partial || FAILURE.test(withoutDenials(form));
}

export function hasReservation(form: string): boolean {
  return RESERVATION.test(form);
}

/** Names a place or a set-up that need not be ours: "on Windows", "in packages/api". */
export function hasScope(form: string): boolean {
  return SCOPE.test(withoutDenials(form).replace(HERE, ''));
}
