import { spellings } from './broken-names.ts';
import type { Contract } from './contract.ts';
import { breaksIn, type DeclaredBreak } from './declared-breaks.ts';
import { promisesSameBehaviour } from './kept-behaviour.ts';
import { ownStatements } from './own-statements.ts';
import { isBoilerplate, type Sentence, sentencesOf } from './sentences.ts';

interface Intent {
  keepsBehaviour: boolean;
  breaks: DeclaredBreak[];
  words: string;
}

/** The title given to several commits with no title of their own. None of them speaks for the rest. */
const SEVERAL_COMMITS = /^\d+ (commits|pull requests)$/;
/** An issue that tells of a past removal reports a fault, and asks for no break. */
const PAST = /\b(was|were|got|(has|have) been)\b/;

const known = new WeakMap<Contract, Intent>();

function read(markdown = ''): Sentence[] {
  return markdown ? ownStatements(markdown).flatMap(sentencesOf) : [];
}

function interpret(contract: Contract): Intent {
  const title = sentencesOf({ kind: 'paragraph', text: contract.title.trim(), heading: '' });
  const [description, report] = [read(contract.description), read(contract.report?.text)];
  const assignments = [...contract.issues, ...contract.specs].map(({ text }) => read(text));
  const asked = assignments.map((sentences) => sentences.filter(({ prose }) => !PAST.test(prose)));
  const breaks = [[...title, ...description], report, ...asked].flatMap(breaksIn);
  const body = [...description, ...report].filter((sentence) => !isBoilerplate(sentence));
  const mayPromise = !SEVERAL_COMMITS.test(contract.title) && !breaks.some(({ explicit }) => explicit);
  return {
    keepsBehaviour: mayPromise && promisesSameBehaviour(title, body),
    breaks,
    words: [...title, ...body, ...assignments.flat()].map(({ text }) => text).join('\n'),
  };
}

function intentOf(contract: Contract): Intent {
  const intent = known.get(contract) ?? interpret(contract);
  known.set(contract, intent);
  return intent;
}

/** The whole change says that it keeps behaviour, as with a `refactor:` title. */
export function keepsBehaviour(contract: Contract): boolean {
  return intentOf(contract).keepsBehaviour;
}

/** Every sentence that declares a break, or says that something is removed. */
export function declaredBreaks(contract: Contract): DeclaredBreak[] {
  return intentOf(contract).breaks;
}

/** The contract declares a break that covers any of these names: an export, a function, an entry point. */
export function declaresBreak(contract: Contract, names: string[]): boolean {
  const wanted = names.flatMap((name) => spellings(name).slice(-1));
  return declaredBreaks(contract).some(
    (declared) => declared.general || wanted.some((name) => declared.names.has(name)),
  );
}

/** The contract's own words, without quotations, comments and templates, as plain text. */
export function ownWords(contract: Contract): string {
  return intentOf(contract).words;
}
