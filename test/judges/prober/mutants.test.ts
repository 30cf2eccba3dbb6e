import vm from 'node:vm';
import { transform } from 'sucrase';
import { weaveChange } from '../../../src/judges/prober/woven-change.ts';
import { AGENT } from '../../../src/runners/study/protocol.ts';
import { parseScript } from '../../../src/syntax/parse.ts';

function weave(source: string, path = 'a.js', from = 1) {
  const added = source.split('\n').slice(from - 1);
  const hunks = [{ baseStart: from, headStart: from, removed: [], added }];
  const file = { path, basePath: path, status: 'modified', kind: 'text', hunks } as const;
  const { files, mutants } = weaveChange([{ ...file, hunks }], new Map([[path, source]]), 1000);
  return { code: files[path] ?? source, mutants };
}

function outcome(code: string, on?: number) {
  const host = { [AGENT]: { reach: (site) => site === on }, result: undefined };
  try {
    vm.runInNewContext(transform(code, { transforms: ['typescript'], disableESTransforms: true }).code, host, {
      timeout: 100,
    });
    return JSON.stringify(host.result);
  } catch (error) {
    return `throws ${error.name}`;
  }
}

const PROGRAMS = [
  'const a = [1, 2]\nlet n = 0\na.length > 1 && n++\nresult = n',
  'function f(x){"use strict";if(x)return this;else{return 1}}result=[f(1),f(0)]',
  'const o = { a: null, b: { c: " x ", m() { return this.c } } }\nresult = [o.a?.c.trim().length, o.b?.m(), o.b.m?.(), o.a?.[0]]',
  'const t = (a, b, c) => a || b || // why\r\n  c && !a\r\nresult = [t(0, 0, 1), t(1, 0, 0), t(0, 1, 0), null ?? 2]',
  'function f(k) { let s = 1; switch (k) { case "a": s *= 3; case "b": { s -= 2; break } default: s = -s } return s }\nresult = ["a", "b", "c"].map(f)',
  'let s = ""\nouter: for (const w of ["ab", "cd"]) for (const c of w) { if (c.startsWith("b")) continue outer; s += c.toUpperCase() }\nresult = s',
  'class A { x = 2 % 3\n y = true\n constructor() { this.z = (1 + 2) * 4 } get w() { return `${this.x}` } }\nresult = [new A(), new A().w]',
  'const f = () => ({ a: [] }), g = (n: number): string => { try { return String.raw`${n}` } finally { result = 1 } }\nresult = [f(), g(2), { k: "v" } as const]',
];

test.each(PROGRAMS)('each switch does what writing its mutant by hand would, in %j', (source) => {
  const { code, mutants } = weave(source, 'a.ts');
  expect(outcome(code)).toBe(outcome(source));
  expect(outcome(source)).not.toMatch(/^throws/);
  expect(mutants.length).toBeGreaterThan(3);
  for (const { site, node, host, substitute, startsStatement } of mutants) {
    const start = node.type === 'SwitchCase' ? node.consequent[0].start : host.start;
    const empty = node.type === 'SwitchCase' ? 'break;' : '{}';
    const written = substitute ? `${startsStatement ? ';' : ''}(${substitute})` : empty;
    const byHand = source.slice(0, start) + written + source.slice(host.end);
    expect([byHand, outcome(code, site)]).toEqual([byHand, outcome(byHand)]);
  }
});

test('every line keeps its number', () => {
  const { code } = weave('const a = b &&\n  c; // d\nfunction f() {\n  return a +\n    1;\n}\nLAST;');
  expect(code.split('\n')[6]).toBe('LAST;');
});

test('only code that lies wholly on changed lines is mutated', () => {
  const { mutants } = weave('const a = x > 1 &&\n  y;\nconst b = true;', 'a.js', 2);
  expect(mutants.map(({ line, replacement }) => [line, replacement])).toEqual([[3, 'false']]);
});

test.each([
  [
    'a.ts',
    "import a from 'a'; export * from 'b'; export { c } from 'c'; type T = 'x' | -1; enum E { A = 'a' } let v: 'y';",
  ],
  ['a.js', "const a = require('a'), b = import('b'); module.exports = { a, 'b': b };"],
  ['a.jsx', 'const a = <p title="x" />;'],
])('what tools read as text is left alone, in %s', (path, source) => {
  const { code, mutants } = weave(source, path);
  expect(mutants).toEqual([]);
  expect(parseScript(path, code)?.errors).toEqual([]);
});
