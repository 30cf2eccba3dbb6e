import fc from 'fast-check';
import { leftToInstall } from '../../../src/driver/prepare.ts';
import { isSameAnswer } from '../../../src/gates/checks/same-answer.ts';
import { parsePolicy } from '../../../src/policy/parse.ts';

const answer = (body: string) => ({ status: 200, type: '', location: '', body });
const same = (a: string, b: string, head: string) => isSameAnswer(answer(a), answer(b), answer(head));

test.each([
  ['{"id":1,"n":1}', '{"id":2,"n":1}', '{"n":1,"id":3}', true],
  ['{"id":1,"n":1}', '{"id":2,"n":1}', '{"id":3,"n":2}', false],
  ['{"id":1}', '{"id":2}', '{"id":"3"}', false],
  ['{"id":1}', '{"id":2}', '{"id":3,"more":1}', false],
  ['{"k1":1}', '{"k2":1}', '{"k3":1}', true],
  ['<p>10:01</p> hi', '<p>10:03</p> hi', '<p>10:02</p> hi', true],
  ['<p>10:01</p> hi', '<p>10:03</p> hi', '<p>10:02</p> ho', false],
  ['a x z', 'a x y z', 'b x z', false],
])('base %s and %s, head %s: the same is %s', (a, b, head, expected) => {
  expect(same(a, b, head)).toBe(expected);
});

test("either of the base's own answers is no difference", () => {
  const body = fc.oneof(fc.json(), fc.string());
  fc.assert(
    fc.property(body, body, (a, b) => same(a, b, a) && same(a, b, b)),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ['checks: [{ name: a }]', 'exactly one of: run, steps, criterion'],
  ['checks: [{ name: a, run: x }, { name: a, run: y }]', 'another check has this name'],
  ['checks: [{ name: a, steps: [{ run: x, status: 200 }] }]', 'no meaning beside "run"'],
  ['checks: [{ name: a, steps: [{ request: "GET http://localhost/" }] }]', 'a method and a path'],
  ['checks: [{ name: a, run: x, files: { ../x: y } }]', 'checks.0.files'],
  ['app: { start: x, raedy: / }', 'Did you mean "ready"'],
])('%s is refused', (yaml, message) => {
  expect(parsePolicy(yaml).problem?.message).toContain(message);
});

test("an app's install does not repeat the install and the build", () => {
  expect(leftToInstall('npm ci && npm run build', 'npm run build')).toBe('');
  expect(leftToInstall('npm ci && cd web && npm ci', undefined)).toBe('cd web && npm ci');
});
