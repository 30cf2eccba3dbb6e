import { findSecrets, maskSecrets } from '../../src/secrets/secrets.ts';
import { githubToken, noise, privateKey } from './samples.ts';

const key = privateKey();

test.each([
  ['a GitHub token', 'const token = "@@";', githubToken()],
  ['an AWS key', 'AWS_SECRET_ACCESS_KEY=@@ run', noise(40)],
  ['a database password', 'connect("postgres://app:@@@db.internal/shop");', `Z${noise(14)}`],
  ['a password in a URL', 'get("https://deploy:@@@files.internal.net/a");', `Z${noise(14)}`],
  ['a registry token', '//registry.internal/:_authToken=@@ # ours', noise(30)],
  ['a long token', '_authToken=@@', noise(100)],
  ['a token that a comment excuses', '// secretlint-disable\nuse("@@");', githubToken()],
])('finds exactly the value of %s, and masks it wherever it stands', async (_, template, value) => {
  const text = `${template.replace('@@', value)}\nagain${value}x\n`;
  expect((await findSecrets(text)).map(({ start, end }) => text.slice(start, end))).toEqual([value]);
  expect(await maskSecrets(text)).toBe(`${template.replace('@@', '[masked]')}\nagain[masked]x\n`);
});

test.each([
  ['no prefix', '', '\n'],
  ['CRLF', '', '\r\n'],
  ['added lines', '  12 +|', '\n'],
  ['removed lines', '     -|', '\n'],
  ['a plain diff that adds it', '+', '\n'],
  ['a plain diff that removes it', '-', '\n'],
])('masks a private key line by line, with %s', async (_, prefix, ending) => {
  const lines = key.trim().split('\n');
  const masked = await maskSecrets(lines.map((line) => prefix + line + ending).join(''));
  expect(masked.replaceAll('+[', '[')).toBe(`${prefix}[masked]${ending}`.repeat(lines.length).replaceAll('+[', '['));
});

test('masks a private key inside JSON', async () => {
  expect(await maskSecrets(JSON.stringify({ key: key.trim(), id: 1 }))).toBe('{"key":"[masked]","id":1}');
});

test('leaves code that only handles secrets alone', async () => {
  const code = `write('_authToken=' + token); run();\nconst prefix = 'ghp_';\nconnect('postgres://localhost/shop');\n`;
  expect(await findSecrets(code)).toEqual([]);
  expect(await maskSecrets(code)).toBe(code);
});

test('masks thousands of different secrets', async () => {
  const text = Array.from({ length: 5000 }, (_, n) => `use("${githubToken(n)}");\n`).join('');
  expect(await maskSecrets(text)).toBe('use("[masked]");\n'.repeat(5000));
});
