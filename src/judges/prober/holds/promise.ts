import type { Contract } from '../../../freeze/contract.ts';
import { keepsBehaviour, ownWords } from '../../../freeze/intent.ts';

export const ID = 'tests-hold';

const CONVENTIONAL = /^(\w+)(?:\(([^()]*)\))?!?: *(.*)/;
const NEW_BEHAVIOUR = /^((bug|hot)?fix|feat(ure)?)$/i;
const OTHER_KIND = /^(build|chore|ci|deps|docs?|lint|perf|refactor|release|revert|style|tests?|types?|typings)$/i;
const VERB =
  /^\W{0,9}((bug|hot)?fix(e[sd])?|add(s|ed)?|(correct|prevent|support|allow|implement|repair)(s|ed)?|handle[sd]?)\b/i;
/** What is fixed or added is nothing that a test could notice. */
const NO_BEHAVIOUR =
  /^\W{0,9}((fix|add|correct)\w* )?((an?|the|some|more|missing|unit|failing|broken) ){0,3}(typos?|lint\w*|flaky|tests?|specs?|coverage|docs?|documentation|comments?|types|typings?|formatting|ci|build|perf\w*)\b/i;
const CLOSES_ISSUE = /\bfix(e[sd])?:? ([\w.-]{1,40}\/[\w.-]{1,100})?#\d/i;

/** The contract says that the change fixes something or adds behaviour, so a test could tell it from the base. */
export function promisesNewBehaviour(contract: Contract): boolean {
  const [, kind = '', scope = '', subject = contract.title] = CONVENTIONAL.exec(contract.title) ?? [];
  if (OTHER_KIND.test(kind) || OTHER_KIND.test(scope) || NO_BEHAVIOUR.test(subject)) return false;
  const promises = NEW_BEHAVIOUR.test(kind) || VERB.test(subject) || CLOSES_ISSUE.test(ownWords(contract));
  return promises && !keepsBehaviour(contract);
}
