import { array, atom, BOOLEANS, callback, number, object, text, type Value } from '../probe.ts';

/** Everyday texts in the formats that code most often reads. Coverage shows which of them a function understands. */
export const FORMATS = [
  ['hello world', 'Hello, World! How are you?', 'fooBar', 'FooBar', 'foo_bar', 'foo-bar', 'FOO_BAR', 'XMLHttpRequest'],
  ['item2Name', 'a1 b22 c333', "it's a dog's life", 'Ünïcödé straße', '你好 世界', 'Привет мир', '👨‍👩‍👧 🇫🇷 👍🏽'],
  ['one two\nthree four\n', 'one\r\ntwo\r\n', '  indented\n    more\n\n\tend', '\u001b[31mred\u001b[39m text'],
  ['42', '-3.14', '1e3', '0x1F', '007', '.5', '1,234.56', '10px', '50%', '1.5 MB', '2h 30m', '9007199254740993'],
  ['2024-02-29', '2024-02-29T12:30:45.123Z', '2024-01-01T00:00:00+05:30', '12/31/2023', '23:59:59', 'P1DT2H'],
  ['Thu, 29 Feb 2024 12:00:00 GMT', 'YYYY-MM-DD HH:mm', '*/5 0 1,15 * MON-FRI'],
  ['https://user:pw@www.example.com:8080/a/b.html?x=1&y=2#top', 'http://example.com', 'example.com', '//example.com/a'],
  ['localhost:3000', 'http://[::1]:80/', 'file:///a/b%20c', 'mailto:a@example.com', 'data:text/plain;base64,YQ=='],
  ['a=1&b=2&a=3', 'a[b]=c&d[]=e', 'a=b; c="d e"', 'first.last+tag@sub.example.co.uk', '+1 (415) 555-0100'],
  ['192.0.2.1', '192.0.2.0/24', '2001:db8::1', '::ffff:192.0.2.1', '123e4567-e89b-42d3-a456-426614174000'],
  ['/a/b/c.txt', './a/../b.js', 'a/b/', '.hidden/file.tar.gz', 'C:\\a\\b.txt', '/users/:id', 'a.b[0].c', '#/a/0'],
  ['**/*.js', 'a/*/c', '{a,b}/[c-e]?.x', '+(a|b)', '!a/**', '1.2.3', 'v1.0.0-beta.1+build', '^1.2 || >=2.0.0 <3'],
  ['#ff8800', '#abc', 'rgba(1, 2, 3, 0.5)', 'hsl(120 50% 50%)', 'text/html; charset=utf-8', 'en-US,en;q=0.8'],
  ['--name=value', '-abc', '--no-color', 'run "a b" \'c\' $HOME | x', 'Hi {{name}}, %s has ${n} {0}'],
  ['{"a":1,"b":[true,null,"x"],"c":{"d":-1.5e3}}', '[1, 2, {"a": "\\u00e9\\n"}]', 'a,b,c\n1,"x, ""y""",\n4,5,6\n'],
  ['<div class="a" id=b>text &amp; <b>more</b><br><!-- note --></div>', '<a href="/x?a=1&b=2">x</a><script>1</script>'],
  ['<?xml version="1.0"?>\n<a x="1"><n:b>2</n:b><b/><![CDATA[<c>]]></a>'],
  [
    'a { color: red; margin: 0 auto }',
    '@media (min-width: 1px) {\n  /* note */\n  .a > #b:not(c) { --x: url(a.png) !important; }\n}',
  ],
  [
    'a: 1\nb:\n  - x\n  - y: "z" # note\nc: |\n  text\nd: &e [1, {f: ~}]\n',
    '[section]\n; note\nkey = value\nKEY="a b"\n',
  ],
  ['# Title\n\nSome *text*, **more**, `code` and [a link](/x "t").\n\n- one\n  - two\n1. three\n\n> quote\n'],
  ['| a | b |\n|---|:-:|\n| 1 | 2 |\n\n```js\nx\n```\n', "select a, count(*) from t where b = 'c' -- note"],
  [
    "import a from 'a';\nconst f = async (x = 1) => `${x}` + /a/g.source; // note\nclass B { c() { return x?.y ?? [1]; } }",
  ],
  ['class A extends B { static x = 1; static async *run(a, ...b) { yield new C(a); } get y() { return this.#z; } }'],
  ['var { a, b: [c = 1] } = o; for (let i = 0; i < 2; i++) if (i in o) try { f(i); } catch (e) { break; }'],
].flat();

/** What may stand almost anywhere in one format or another, and is easily forgotten. */
export const CONSTRUCTS = ['/* c */', '<!-- c -->', '// c\n', '# c\n', '"a b"', '\\ ', '\r\n', '\r', '\n\n', '1', '_'];

/** Pieces that mean something in one format or another. */
export const TOKENS = [
  ...'.,;:/\\-_=&?#%+*!@$^|~"\'`()[]{}<>',
  ...[
    ' ',
    ' ',
    '  ',
    '\n',
    '\n',
    '\r\n',
    '\t',
    '\n\n',
    '0',
    '1',
    '9',
    '10',
    'a',
    'B',
    'é',
    '😀',
    '\u00a0',
    '\0',
    '\u0001',
  ],
  ...[
    '..',
    '//',
    '**',
    '--',
    '::',
    '[]',
    '{}',
    '()',
    '""',
    '\\\\',
    '\\n',
    '%20',
    '%2F',
    '&amp;',
    '/* c */',
    '<!-- c -->',
  ],
];
export const PAIRS = ['()', '[]', '{}', '<>', '""', "''", '``', '  ', '**', '//'];
export const AWKWARD_KEYS = ['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'length', '', '0', 'a.b'];
export const EDGE_NUMBERS = [
  0, 1, 2, 3, 5, -1, -2, 10, 12, 60, 100, 0.5, 1.5, -0.25, 0.001, 255, 256, 1000, 1024, 1234.567,
];

export const CALLBACKS = [
  ...['(value) => value', '(value) => {}', '() => true', '() => 1', '(a, b) => a + b', '(key, value) => value'],
  ...[
    'async (value) => value',
    '(error, value) => {}',
    '(done) => done(null, 1)',
    '(value, done) => done(null, value)',
  ],
  '(value, done) => { setTimeout(() => done(null, value), 1); }',
  "(value, done) => done(new Error('failed'))",
  '(a, b, done) => done(null, a)',
  '(value) => new Promise((resolve) => setTimeout(resolve, 10, value))',
  "() => { throw new Error('failed'); }",
  "() => Promise.reject(new Error('failed'))",
].map(callback);

export const NOTHING = [atom('undefined'), atom('null')];

export const LISTS = [
  array(),
  array(number(1)),
  array(number(3), number(1), number(2)),
  array(text('a'), text('b')),
  array(array(number(1), number(2)), array(number(3))),
  array(object(['a', number(1)]), object(['a', number(2)], ['b', text('x')])),
];

export const RECORDS = [
  object(),
  object(['a', number(1)]),
  object(['a', text('x')], ['b', object(['c', number(2)])]),
  object(['a', array(number(1), number(2))], ['b', atom('null')], ['c', atom('boolean', 'false')]),
];

export const BUILT_INS = [
  atom('Date', "new Date('2024-02-29T12:00:00Z')"),
  atom('Date', 'new Date(0)'),
  atom('regexp', '/a/'),
  atom('regexp', '/a/gi'),
  atom('Buffer.from', "Buffer.from('ab')"),
  atom('Uint8Array', 'new Uint8Array([1, 2])'),
  atom('Map', "new Map([['a', 1]])"),
  atom('Set', 'new Set([1, 2])'),
  atom('URL', "new URL('https://example.com/a?b=1')"),
  atom('Error', "new Error('failed')"),
  atom('Promise', 'Promise.resolve(1)'),
  atom('symbol', "Symbol.for('a')"),
  atom('bigint', '10n'),
  atom('NaN'),
  atom('Infinity'),
];

/** One or two values of every kind. */
export const ASSORTED: Value[] = [
  ...[text(''), text('a'), text('1'), number(0), number(1), number(-1)],
  ...BOOLEANS,
  ...NOTHING,
  ...LISTS.slice(0, 2),
  ...RECORDS.slice(0, 2),
];
