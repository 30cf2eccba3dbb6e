import { WrongCall } from '../../../../src/errors.ts';
import { MissingKey, openEngine } from '../../../../src/judges/model/engines/open-engine.ts';
import { endpointOf } from '../../../../src/judges/model/engines/providers.ts';

const LOCAL = { PAIR_VERIFY_COMPATIBLE_URL: 'http://127.0.0.1/v1' };
const KEYS = { ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'o', GOOGLE_API_KEY: 'g', ...LOCAL };

test.each(['', 'gpt-5', 'antropic:x', 'openai', 'openai: ', 'command:', 'constructor:x'])(
  '%j lists the forms',
  async (spec) => {
    const error = await openEngine(spec, KEYS).catch((error) => error);
    expect(error.constructor).toBe(WrongCall);
    expect(error.message).toMatch(/anthropic:MODEL.*command:EXECUTABLE/);
  },
);

test.each([
  ['anthropic:x', {}],
  ['openai:x', { OPENAI_API_KEY: '' }],
  ['google:x', { GEMINI_API_KEY: ' \n' }],
  ['compatible:x', { ...LOCAL, PAIR_VERIFY_COMPATIBLE_KEY: '' }],
])('%s with %j lacks its key', async (spec, env) => {
  await expect(openEngine(spec, env)).rejects.toBeInstanceOf(MissingKey);
});

test('a key in the process is not used', async () => {
  process.env.OPENAI_API_KEY = 'ambient';
  await expect(openEngine('openai:gpt-5', {})).rejects.toBeInstanceOf(MissingKey);
  delete process.env.OPENAI_API_KEY;
});

test.each([
  [{ PAIR_VERIFY_COMPATIBLE_URL: '' }, /needs a URL/],
  [{ PAIR_VERIFY_COMPATIBLE_URL: 'localhost:11434' }, /http or https URL/],
  [{ PAIR_VERIFY_COMPATIBLE_URL: 'http://me:hidden@127.0.0.1' }, /no login/],
  [{ PAIR_VERIFY_COMPATIBLE_KEY: 'hidden\nkey' }, /no key has/],
  [{ PAIR_VERIFY_CONTEXT_TOKENS: '128k' }, /whole number/],
])('%j is a wrong call', async (env, message) => {
  const error = await openEngine('compatible:x', { ...LOCAL, ...env }).catch((error) => error);
  expect(error.constructor).toBe(WrongCall);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('hidden');
});

test.each([
  ['anthropic:claude-sonnet-4-5-20250929', 'claude-sonnet-4-5', 200_000],
  [' OpenAI: gpt-5 ', 'gpt-5', 272_000],
  ['google:unheard-of', 'unheard-of', 128_000],
  ['compatible:qwen3:8b', 'qwen3:8b', 32_000],
])('%j is the model %s with %d tokens', async (spec, model, contextTokens) => {
  expect(await openEngine(spec, KEYS)).toMatchObject({ model, contextTokens });
});

test('the operator has the last word on the context', async () => {
  const engine = await openEngine('openai:gpt-5', { ...KEYS, PAIR_VERIFY_CONTEXT_TOKENS: '50000' });
  expect(engine.contextTokens).toBe(50_000);
});

test.each(['http://127.0.0.1', 'http://127.0.0.1/v1/\r\n'])('the URL %j and a pasted key are tidied', (url) => {
  const endpoint = endpointOf('anthropic', 'x', { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: '\uFEFFkey\r\n' });
  expect(endpoint).toMatchObject({ url: 'http://127.0.0.1/v1', key: 'key' });
});
