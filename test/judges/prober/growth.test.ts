import { findSlowdowns } from '../../../src/judges/prober/growth/slowdowns.ts';
import { array, number, object, text } from '../../../src/judges/prober/probe.ts';
import { manifest, pullRequest } from '../../support/repository.ts';
import { withContext } from '../../support/run.ts';

const target = { id: 'index.js', address: { file: 'index.js' }, file: 'index.js', name: 'index', isPublic: true };
const source = (body) => ({ 'index.js': `exports.work = function work(input) {\n  ${body}\n};\n` });

function slowdowns(before, after, steps, trees?) {
  const repo = pullRequest({ 'package.json': manifest({}), ...source(before) }, source(after));
  return withContext({ repo, title: 'Change the work' }, async (context) => {
    const { workspace, frozen } = context;
    const [base, head] = await Promise.all(
      [frozen.base, frozen.head].map(async (at) => (await workspace.built(at)).tree),
    );
    const vocabulary = { strings: ['.'], numbers: [], keys: [] };
    return findSlowdowns(context, trees ?? { base, head }, [target], [{ target: target.id, steps }], vocabulary);
  });
}

const call = (arg) => [{ path: ['work'], args: [arg] }];
const [list, word] = [call(array(number(1), number(2))), call(text('tea'))];
const BY_SET = 'return [...new Set(input)];';
const BY_INCLUDES =
  'const seen = []; for (const item of input) if (!seen.includes(item)) seen.push(item); return seen;';
const BY_LOOPS =
  'return input.filter((item, n) => { for (let i = 0; i < n; i++) if (input[i] === item) return false; return true; });';

test.each([
  ['includes in a loop', BY_SET, BY_INCLUDES, list],
  ['nested loops', BY_SET, BY_LOOPS, list],
  [
    'a spread in reduce',
    'return Object.fromEntries(Object.entries(input));',
    'return Object.entries(input).reduce((all, [key, value]) => ({ ...all, [key]: value }), {});',
    call(object(['a', number(1)])),
  ],
  ['an exponential regular expression', 'return /^\\w+$/.test(input);', 'return /^(\\w+\\s?)+$/.test(input);', word],
])('%s is slower by an order', async (_, before, after, steps) => {
  expect(await slowdowns(before, after, steps)).toMatchObject([
    {
      rule: 'slower-by-an-order',
      effect: 'advice',
      line: 2,
      message: expect.stringMatching(/^work is slower .* quadratic time or worse on the head/),
    },
  ]);
});

test('a method that copies all earlier items at each call is slower by an order', async () => {
  const stack = (add) => `let items = []; return { add(item) { ${add}; } };`;
  const steps = [
    { path: ['work'], args: [] },
    { on: 0, path: ['add'], args: [number(1)] },
  ];
  expect(await slowdowns(stack('items.push(item)'), stack('items = [...items, item]'), steps)).toMatchObject([
    { key: 'add' },
  ]);
});

test.each([
  ['a constant factor', BY_SET, `for (let n = 0; n < 20; n++) new Set(input); ${BY_SET}`],
  ['a sort', BY_SET, 'return [...new Set(input)].sort((a, b) => (a % 97) - (b % 97));'],
  ['a quadratic that the base had in a built-in', BY_INCLUDES, BY_LOOPS],
  [
    'a fast path for small inputs',
    BY_SET,
    `if (input.length > 1500) for (const _ of input) for (let n = 0; n < 99; n++); ${BY_SET}`,
  ],
])('%s is no finding', async (_, before, after) => {
  expect(await slowdowns(before, after, list)).toEqual([]);
});

test('nothing runs when no changed line can depend on a size', async () => {
  const tree = { run: () => Promise.reject(new Error('it ran')) };
  expect(await slowdowns('return input[0];', 'return input[1];', list, { base: tree, head: tree })).toEqual([]);
});
