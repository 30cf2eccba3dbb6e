import type { Node } from '@babel/types';
import { isFunction } from '../../../syntax/names.ts';
import { type Chain, chainOf, contains, isCall, print } from './nodes.ts';

/** `yes-no` pins a value that has few alternatives, such as true, null or "it throws". `empty` cannot fail. */
export type Strength = 'exact' | 'yes-no' | 'loose' | 'empty';

export interface Claim {
  /** What it looks at, and what it wants there, in a form that is the same in every framework. */
  subject: string;
  expected: string;
  strength: Strength;
  /** It wants an error. */
  throws?: boolean;
  /** It holds only if somebody waits for it. */
  promised?: boolean;
}

const EQUALITY =
  /^(toBe|to(Strict)?Equal|toMatchObject|to\w*Snapshot|toHave(Length|Property|Been\w*(With|Times))|(deep)?(strict)?(equals?|eql?)|is|same|strictSame|deepEquals?|like|(match)?snapshot|length(Of)?|property|members|keys)$/i;
const YES_NO = /^(toBe(Null|Undefined|NaN|Falsy)|(is)?(true|false|null|undefined|empty)|notOk|falsy|fail)$/i;
const THROWS = /throw|^reject/i;
const METHOD =
  /^(ok|not\w*|(deep|strict|loose)*(equals?|same)|is\w*|true|false|truthy|falsy|pass|fail|like|(doesNot)?(throws?(Async)?|rejects?|match)|regex|(if)?error|has\w*|type|(match)?snapshot)$/i;
const BARE = /^(ok|(not)?(deep)?(strict)?equal|throws|rejects)$/i;
const HELPER = /^(assert|expect|check|verify|should|ensure|must)|^(get|find)(All)?By/i;
const EXPECT_SETTING = /^(any|assertions|hasAssertions|extend|\w+(Containing|Matching)|anything|closeTo|not)$/;

function isConstant(node: Node | undefined): boolean {
  if (node?.type === 'UnaryExpression') return isConstant(node.argument);
  if (node?.type === 'BinaryExpression') return isConstant(node.left) && isConstant(node.right);
  return /^(String|Numeric|Boolean|Null)Literal$/.test(node?.type ?? '');
}

function isYesNo(node: Node): boolean {
  return /^(Boolean|Null)Literal$/.test(node.type) || (node.type === 'Identifier' && node.name === 'undefined');
}

function equality(subject: Node | undefined, expected: Node[]): Claim {
  const [first] = expected;
  const claim = { subject: print(subject), expected: print(...expected) };
  const blurred =
    (subject?.type === 'UnaryExpression' && subject.operator === 'typeof') ||
    (subject?.type === 'BinaryExpression' && /^([<>]=?|!==?|instanceof)$/.test(subject.operator)) ||
    (first && isCall(first, /^expect\.any(thing)?$/));
  if (claim.subject === claim.expected || (isConstant(subject) && expected.every(isConstant)))
    return { ...claim, strength: 'empty' };
  return { ...claim, strength: blurred ? 'loose' : first && isYesNo(first) ? 'yes-no' : 'exact' };
}

function claimOf(subject: Node | undefined, matchers: string[], expected: Node[]): Claim {
  const matcher = matchers.at(-1) ?? 'ok';
  const negated = matchers.some((name) => /^(not|doesNot)/.test(name));
  const promised = matchers.some((name) => /^(rejects|resolves|eventually|doesNotReject|throwsAsync)$/.test(name));
  if (THROWS.test(matcher) || /^(not|doesNot)(Throw|Reject)/.test(matcher)) {
    const called = isFunction(subject) ? subject.body : subject;
    const strength = expected.length > 0 && !negated ? 'exact' : 'yes-no';
    return {
      subject: print(called),
      expected: `${negated} ${print(...expected)}`,
      strength,
      throws: !negated,
      promised,
    };
  }
  if (EQUALITY.test(matcher) && !negated) return { ...equality(subject, expected), promised };
  const truthy = /^(ok|true|truthy|toBeTruthy|assert)$/.test(matcher) && !negated;
  if (truthy && subject?.type === 'BinaryExpression' && /^===?$/.test(subject.operator))
    return equality(subject.left, [subject.right]);
  const wanted = { subject: print(subject), expected: `${negated} ${matcher} ${print(...expected)}`, promised };
  if (matcher === 'pass' || (isConstant(subject) && expected.every(isConstant) && matcher !== 'fail'))
    return { ...wanted, strength: 'empty' };
  const blurred = subject?.type === 'BinaryExpression';
  return { ...wanted, strength: YES_NO.test(matcher) && !negated && !blurred ? 'yes-no' : 'loose' };
}

function fromLibrary({ names, calls }: Chain): Claim | undefined {
  const [first = [], ...later] = calls;
  const [root = '', last = ''] = [names[0], names.at(-1)];
  const start = root === 'chai' ? 1 : 0;
  if (names[start] === 'expect' && calls.length > 0) {
    if (names.length === start + 1) return { subject: print(first[0]), expected: '', strength: 'empty' };
    return claimOf(first[0], names.slice(start + 1), later.flat());
  }
  const asserts = names.includes('assert') || (/^(t|tt|st|tap)$/.test(root) && names.length === 2 && METHOD.test(last));
  if (calls.length !== 1 || !(asserts || (names.length === 1 && BARE.test(root)))) return undefined;
  // What follows the expected value is a message.
  const unary = /^(assert|ok|notOk|true|false|truthy|falsy)$/.test(last);
  return claimOf(first[0], [last], unary ? [] : first.slice(1, 2));
}

/** What a node asserts, if anything. `helpers` are the project's own functions that may assert. */
export function claimIn(node: Node, helpers: Set<string>): Claim | undefined {
  if (node.type !== 'CallExpression' && node.type !== 'MemberExpression') return undefined;
  const chain = chainOf(node);
  const { names, calls } = chain;
  const [root = '', second = ''] = names;
  if (root === 'expect' && calls.length === 1 && EXPECT_SETTING.test(second) && node.type === 'CallExpression') return;
  if (/^(then|catch|finally)$/.test(names.at(-1) ?? '')) return undefined;
  const known = fromLibrary(chain);
  if (known) return known;
  const should = names.indexOf('should');
  if (should >= 0 && should < names.length - 1) {
    const { strength } = claimOf(node, names.slice(should + 1), []);
    return { subject: print(node), expected: print(...(calls.at(-1) ?? [])), strength };
  }
  if (node.type !== 'CallExpression' || !(helpers.has(root) || names.some((name) => HELPER.test(name)))) return;
  if (node.arguments.some((given) => isFunction(given) && asserts(given, helpers))) return undefined;
  return { subject: print(node), expected: print(node.arguments.at(-1)), strength: 'exact' };
}

/** It can make a test fail on purpose. */
export function asserts(root: Node, helpers: Set<string>): boolean {
  return contains(root, (node) => node.type === 'ThrowStatement' || claimIn(node, helpers) !== undefined);
}
