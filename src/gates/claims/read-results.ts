import type { Assertion, Reading } from './assertion.ts';
import { admitsFailure, hasReservation, hasScope, isPast, QUALIFIED, withoutDenials } from './hedges.ts';
import type { Passage } from './passages.ts';
import { COMMANDS, PATHS } from './shape.ts';

/** Commands, with the words before and after them. A sentence that names none is one part, all of it `after`. */
interface Part {
  commands: string[];
  before: string;
  after: string;
}

const EXPLAINED = new RegExp(`(${COMMANDS})( \\([^()]*\\))`, 'g');
const CLAUSE_START = '(?:^|[,;:(|—–✓] ?| - |\\b(?:and|but|while) )';
const HELPERS = '(?:(?:is|are|was|were|has|have|now|still|also|all|both|each|continues? to|again) )*';
const SUCCESS =
  '(?:pass(?:es|ed|ing)?|succeed(?:s|ed)?|success(?:ful)?|green|clean|ok|(?:runs?|ran|completes?|completed|builds?) (?:clean(?:ly)?|green|successfully|fine|without errors)|exit(?:s|ed)?(?: with)?(?: code| status)?:? 0|(?:reports? |with )?(?:no|0|zero) (?:errors|failures))\\b';
const TESTS = '(?:(?:unit|existing|of the) )*(?:tests?|specs?)';
const LINK =
  '^(?: ?\\([^()]*\\))?(?: (?:script|command|suite|check)s?)?(?: locally)?(?:[,;]? (?:and )?(?:it|they|which|both|all))?[ :|=>→—–,(-]*';
const PASSES = new RegExp(
  `${LINK}(?:(?:✓ ?)?${HELPERS}(?:(?:all (?:\\d+ )?(?:${TESTS} )?|everything |${TESTS} )${HELPERS})?${SUCCESS}|✓)`,
);
const FAILS = new RegExp(
  `${LINK}(?:✗|${HELPERS}(?:fail(?:s|ed|ing)?|red|exit(?:s|ed)?(?: with)?(?: code)? [1-9]\\d*)\\b)`,
);
const REPORTER =
  '(?:(?:i|we) )?(?:have )?(?:also )?(?:(?:re-?)?ran|verified|confirmed|checked|tested)(?: locally)?(?: that| with| via| by running)? ';
const OPENER = new RegExp(`${CLAUSE_START}(?:${REPORTER})?(?:(?:both|all of|now|locally|the|full|running) )*$`);
/** What may follow a verdict. Anything else makes "passes" another verb, as in "passes the flag on". */
const CLOSER =
  /^(?: (?:locally|now|again|cleanly|successfully|too|here|today|fine|as well|as expected|as before|end to end))*(?: ?$| ?[.,;:!(|)—–✓]| - | (?:and|but|on|in|with|without|after|under|for|against|at|except|apart)\b)/;
const SUITE = '(?:tests|specs|test suite|suite)';
const ALL_PASS = new RegExp(
  `${CLAUSE_START}(?:(?:all|the|of|\\d+|existing|full|whole|entire|unit|new and existing|existing and new) )*${SUITE}:? ${HELPERS}${SUCCESS}`,
);
const ADDED_PASS = new RegExp(
  `${CLAUSE_START}(?:(?:all|the|both|my|\\d+) )*(?:new|added|newly added) (?:unit |regression )?tests? ${HELPERS}${SUCCESS}`,
);
const COUNT = new RegExp(
  `(?:${CLAUSE_START}|^ |\\bwith |\\bare )(?:all )?(\\d{1,3}(?:,\\d{3})+|\\d+)(?: ?(?:/|of) ?\\d+)? (?:${TESTS} )?${HELPERS}pass(?:ed|ing)?\\b(?! (?:tests? )?(?:to|the|through|for)\\b)`,
);
const COUNT_IN_BRACKETS = /^ \((\d+)(?:\/\d+| tests)[,)]/;
const FAILED_COUNT = /\b(\d+) (?:tests? )?fail(?:ed|ing|ures?|s)?\b/;
const BASE =
  '(?:on|at|in|against) (?:the |a clean checkout of the )?(?:base(?:line)?|main|master|trunk|starting commit|¶.)';
const ON_BASE_TOO = new RegExp(
  `\\b(?:(?:also|already) fail\\w*|fail\\w* (?:identically|the same(?: way)?)|as (?:it does|they do)|as|same|also|already) ${BASE}|${BASE}(?: branch)? (?:too|as well|also|and fails? there too)|\\bpre-?existing (?:test )?failures?|\\bfail\\w* (?:\\(|is |are |, )*pre-?existing|\\bbaseline-failing`,
);

function partsOf({ form, namesIn }: Passage): Part[] {
  // In "`a` (`b` + `c`) passes", the brackets only explain.
  const plain = form.replace(EXPLAINED, (_, commands, aside) => commands + aside.replaceAll('⌘', '§'));
  const [opening = '', ...rest] = plain.split(new RegExp(`(${COMMANDS})`));
  if (rest.length === 0) return [{ commands: [], before: '', after: form }];
  return rest.flatMap((piece, index) =>
    index % 2 ? [] : { commands: namesIn(piece), before: rest[index - 1] ?? opening, after: rest[index + 1] ?? '' },
  );
}

/** Undefined where the words after a verdict take it back, and otherwise whether they narrow it. */
function weigh(before: string, tail: string): Pick<Reading, 'doubt'> | undefined {
  if (!CLOSER.test(tail) || admitsFailure(tail)) return undefined;
  const opening =
    before
      .replace(new RegExp(`${REPORTER}$`), '')
      .split(/[;|]/)
      .at(-1) ?? '';
  const nearby = tail.split(/;|\): /)[0] ?? '';
  const narrowed = hasScope(opening) || /¶.+[:|] $/.test(before) || hasScope(nearby);
  return narrowed || hasReservation(tail.replace(/,? but $/, '')) ? { doubt: QUALIFIED } : {};
}

function outcomeIn({ commands, before, after }: Part, passage: Passage): Reading[] {
  if (!OPENER.test(before)) return [];
  const each = (kind: 'passes' | 'fails', doubt?: string): Reading[] =>
    commands.map((command) => ({ assertion: { kind, command }, doubt }));
  if (FAILS.test(after)) return each('fails');
  const [verdict] = PASSES.exec(after) ?? (/✓ ?$/.test(before) && /^\W*$/.test(after) ? [''] : []);
  if (verdict !== undefined) {
    const weight = admitsFailure(verdict) ? undefined : weigh(before, after.slice(verdict.length));
    const aside = /\(.*\)/.exec(verdict)?.[0] ?? '';
    return weight ? each('passes', hasScope(aside) || hasReservation(aside) ? QUALIFIED : weight.doubt) : [];
  }
  if (COUNT.test(after) && withoutDenials(after) !== after && !admitsFailure(after))
    return each('passes', hasScope(after) || hasReservation(after) || hasScope(before) ? QUALIFIED : undefined);
  const onlyTicked = passage.statement.kind === 'ticked' && /^\W*$/.test(after);
  return onlyTicked ? each('passes', 'a ticked box may only say that it was run') : [];
}

function suiteIn({ after: form }: Part): Reading[] {
  const added = ADDED_PASS.exec(form);
  const match = added ?? ALL_PASS.exec(form);
  const weight = match && weigh(form.slice(0, match.index), form.slice(match.index + match[0].length));
  return weight ? [{ assertion: { kind: added ? 'added-tests-pass' : 'tests-pass' }, ...weight }] : [];
}

function countIn({ commands, before, after }: Part): Reading[] {
  const match = COUNT.exec(after) ?? COUNT_IN_BRACKETS.exec(after.replace(PASSES, ''));
  if (!match || commands.length > 1) return [];
  const failed = FAILED_COUNT.exec(after)?.[1];
  const assertion: Assertion = {
    kind: 'count',
    command: commands[0] ?? '',
    passed: Number(match[1]?.replaceAll(',', '')),
    failed: failed === undefined ? undefined : Number(failed),
  };
  const ofSome = commands.length === 0 && /[¶§]|\b(new|add(s|ed)?|files?)\b/.test(after);
  return [{ assertion, doubt: ofSome || hasScope(before + after) ? 'it may count other tests' : undefined }];
}

function baselineIn({ commands, after }: Part, { namesIn }: Passage): Reading[] {
  if (!ON_BASE_TOO.test(after) || !admitsFailure(after) || /\b(fix(es|ed)?|no) /.test(after)) return [];
  const kind = 'fails-on-base';
  if (FAILS.test(after) && commands.length > 0) return commands.map((command) => ({ assertion: { kind, command } }));
  const paths = namesIn(new RegExp(`(${PATHS}) (?:also |already |still )?fails?\\b`).exec(after)?.[1] ?? '');
  if (paths.length > 0) return paths.map((path) => ({ assertion: { kind, command: '', path } }));
  return [{ assertion: { kind, command: commands[0] ?? '' }, doubt: 'it does not name what fails' }];
}

/** What a sentence says of commands and tests. */
export function readResults(passage: Passage): Reading[] {
  const parts = partsOf(passage);
  return parts.flatMap((part, index) => {
    const baseline = baselineIn(part, passage);
    if (isPast(part.after) || isPast(index === 0 ? part.before : '')) return baseline;
    if (isPast(parts[0]?.before ?? '') && !/\bnow\b/.test(part.before + part.after)) return baseline;
    const outcomes = part.commands.length > 0 ? outcomeIn(part, passage) : suiteIn(part);
    return [...outcomes, ...countIn(part), ...baseline];
  });
}
