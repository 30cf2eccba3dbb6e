import { MAX_TOOL_STEPS } from '../../../../src/judges/model/engines/conversation.ts';
import { openHttpEngine } from '../../../../src/judges/model/engines/http-engine.ts';
import { sampleQuestion } from '../../../support/fake-models/question.ts';
import { PROTOCOLS, startFakeModel } from '../../../support/fake-models/server.ts';

const ANSWER = '{"sound":true}';
const MODELS = { anthropic: 'claude-sonnet-4-5', openai: 'gpt-5', google: 'gemini-2.5-pro', compatible: 'qwen3:8b' };
const read = (...paths) => ({ calls: paths.map((path) => ({ name: 'read', input: { path } })) });
const eager = ({ tools }) => (tools.length > 0 ? read('a.js') : ANSWER);

const fakes = [];
afterEach(() => Promise.all(fakes.splice(0).map((fake) => fake.close())));

async function start(protocol, script, { env = {}, stallMs = 60_000, keyless = false } = {}) {
  const fake = await startFakeModel(script, { protocol, keyless });
  fakes.push(fake);
  const patience = { retries: 2, firstWaitMs: 1, stallMs };
  const engine = await openHttpEngine(protocol, MODELS[protocol], { ...fake.env, ...env }, patience);
  return { engine, asked: fake.asked, env: fake.env };
}

describe.each([
  ['anthropic', 0.00342],
  ['openai', 0.0018],
  ['google', 0.0018],
  ['compatible', null],
])('%s', (protocol, costUsd) => {
  test('completes a run with tools, hands thinking back and charges each step', async () => {
    const last = { text: ANSWER, usage: { input: 1000, cached: 400, output: 100 } };
    const first = { ...read('a.js', 'b.js'), thinking: 'Hm.', text: 'I will look.' };
    const { engine, asked } = await start(protocol, [first, last]);
    const { question, charges } = sampleQuestion();
    expect(await engine.ask(question)).toBe(ANSWER);
    expect(asked[0]).toMatchObject({ model: MODELS[protocol], context: question.context, tools: ['read'] });
    expect(asked[0].instructions).toMatch(/^Judge the change\..*"sound":\{"type":"boolean"\}/s);
    expect(asked[1].results).toEqual(['text of a.js', 'text of b.js']);
    expect(JSON.stringify(asked[1].body)).toMatch(/Hm\.|encrypted_content":"signed/);
    const price = costUsd && expect.closeTo(costUsd, 8);
    expect(charges).toHaveLength(2);
    expect(charges[1]).toEqual({ inputTokens: 1000, cachedTokens: 400, outputTokens: 100, costUsd: price });
  });

  test.each([
    ['429', { status: 429, headers: { 'retry-after': '0' } }],
    ['529', { status: 529 }],
    ['500', { status: 500 }],
    ...['cut', 'ended', 'garbled', 'overloaded'].map((fault) => [
      `a stream that is ${fault}`,
      { ...read('b.js'), fault },
    ]),
  ])('repeats only the step that met %s', async (_name, fault) => {
    const { engine, asked } = await start(protocol, [read('a.js'), fault, ANSWER]);
    const { question, reads } = sampleQuestion();
    expect(await engine.ask(question)).toBe(ANSWER);
    expect(reads).toEqual(['a.js']);
    expect(asked[2].body).toEqual(asked[1].body);
  });

  test('times out before and within a reply, and tries again', async () => {
    const script = [{ fault: 'silent' }, { text: 'half', fault: 'stalled' }, ANSWER];
    const { engine } = await start(protocol, script, { stallMs: 700 });
    expect(await engine.ask(sampleQuestion().question)).toBe(ANSWER);
  });

  test.each([
    [{ status: 429, message: 'Slow down' }, /answered 429 after 3 attempts: Slow down/, /rate limits/],
    [{ status: 529 }, /answered 529 after 3 attempts/, /recovered/],
    [{ text: ANSWER, fault: 'cut' }, /no usable reply after 3 attempts/, /network/],
    [{ text: ANSWER, fault: 'garbled' }, /no usable reply after 3 attempts: JSON/, /network/],
    [{ status: 404, message: 'No such model' }, /answered 404: No such model/, /model's name/],
    [{ refused: true }, /refused to answer/, /another model/],
  ])('names the cause and the remedy when %j lasts', async (fault, cause, remedy) => {
    const { engine } = await start(protocol, () => fault);
    await expect(engine.ask(sampleQuestion().question)).rejects.toMatchObject({
      rule: 'judge-failed',
      message: expect.stringMatching(cause),
      remedy: expect.stringMatching(remedy),
    });
  });

  test('keeps a refused key out of the error', async () => {
    const { keyVariable } = PROTOCOLS[protocol];
    const { engine } = await start(protocol, [], { env: { [keyVariable]: 'an-expired-key' } });
    await expect(engine.ask(sampleQuestion().question)).rejects.toMatchObject({
      message: `${engine.name} answered 401: Incorrect API key: [key]`,
      remedy: expect.stringContaining(keyVariable),
    });
  });

  test('returns malformed output as it is, and thinking alone as nothing', async () => {
    const { engine } = await start(protocol, ['```json\n{"sound":', { thinking: 'Hm.' }]);
    expect(await engine.ask(sampleQuestion().question)).toBe('```json\n{"sound":');
    expect(await engine.ask(sampleQuestion().question)).toBe('');
  });

  test('tells the model of a call that cannot be run', async () => {
    const calls = [
      { name: 'shell', input: {} },
      { name: 'read', input: '{"path":' },
    ];
    const { engine, asked } = await start(protocol, [{ calls, text: '\n' }, ANSWER]);
    expect(await engine.ask(sampleQuestion().question)).toBe(ANSWER);
    expect(asked[1].results).toEqual(['There is no such tool. Use one of: read.', 'The input was not a JSON object.']);
  });

  test('ends with a step that has no tools once the money is spent', async () => {
    const { engine, asked } = await start(protocol, eager);
    const { question, charges } = sampleQuestion({ isSpent: () => charges.length >= 2 });
    expect(await engine.ask(question)).toBe(ANSWER);
    expect(asked.map(({ tools }) => tools.length)).toEqual([1, 1, 0]);
    expect(asked[2].results[1]).toMatch(/answer now/);
  });

  test('stops a request when the signal fires', async () => {
    const deadline = new AbortController();
    const reason = new Error('Out of time');
    const { engine, asked } = await start(protocol, () => {
      setTimeout(() => deadline.abort(reason), 20);
      return { text: 'half', fault: 'stalled' };
    });
    await expect(engine.ask(sampleQuestion({ signal: deadline.signal }).question)).rejects.toBe(reason);
    expect(asked).toHaveLength(1);
  });
});

test('a model that never stops calling tools is stopped', async () => {
  const { engine, asked } = await start('compatible', () => read('a.js'));
  const { question, reads } = sampleQuestion();
  expect(await engine.ask(question)).toBe('');
  expect(reads).toHaveLength(MAX_TOOL_STEPS);
  expect(asked.at(-1).tools).toEqual([]);
});

test('a lasting silence is named as one', async () => {
  const { engine } = await start('compatible', () => ({ fault: 'silent' }), { stallMs: 50 });
  await expect(engine.ask(sampleQuestion().question)).rejects.toThrow('after 3 attempts: nothing arrived for 0.05 s');
});

test('a long retry-after is waited for, until the signal fires', async () => {
  const deadline = new AbortController();
  const { engine, asked } = await start('compatible', () => {
    setTimeout(() => deadline.abort(new Error('Out of time')), 200);
    return { status: 429, headers: { 'retry-after': '50' } };
  });
  await expect(engine.ask(sampleQuestion({ signal: deadline.signal }).question)).rejects.toThrow('Out of time');
  expect(asked).toHaveLength(1);
});

test('results that would overflow the context are cut, longest first, and the answer is asked for', async () => {
  const env = { PAIR_VERIFY_CONTEXT_TOKENS: '8000' };
  const { engine, asked } = await start('compatible', [read('large', 'small'), ANSWER], { env });
  await engine.ask(sampleQuestion({}, (path) => 'x'.repeat(path === 'large' ? 100_000 : 9000)).question);
  const [large, small] = asked[1].results;
  expect(large).toMatch(/^x{7350}\n\[Cut here/);
  expect(small).toMatch(/^x{7350}\n\[Cut here.*answer now/s);
  expect(asked[1].tools).toEqual([]);
});

test('a short result stays whole beside one that is cut', async () => {
  const { engine, asked } = await start('compatible', [read('small', 'large'), ANSWER]);
  await engine.ask(sampleQuestion({}, (path) => (path === 'large' ? 'x'.repeat(500_000) : 'short')).question);
  expect(asked[1].results).toEqual(['short', expect.stringContaining('[Cut here')]);
});

test('a question far past the context is not sent', async () => {
  const { engine, asked } = await start('compatible', []);
  await expect(engine.ask(sampleQuestion({ context: 'x'.repeat(500_000) }).question)).rejects.toThrow(/has room for/);
  expect(asked).toEqual([]);
});

test('Anthropic is asked to cache what the next step will read again', async () => {
  const { engine, asked } = await start('anthropic', [read('a.js'), read('b.js'), ANSWER, ANSWER]);
  await engine.ask(sampleQuestion().question);
  await engine.ask(sampleQuestion({ tools: [] }).question);
  const marks = ({ body }) =>
    [...body.system, ...body.messages.map(({ content }) => content.at(-1))].map((block) => 'cache_control' in block);
  expect(marks(asked[2])).toEqual([true, true, false, false, false, true]);
  expect(marks(asked[3])).toEqual([true, false]);
});

test('a redirect is not followed', async () => {
  const elsewhere = await start('anthropic', [ANSWER]);
  const headers = { location: `${elsewhere.env.ANTHROPIC_BASE_URL}/v1/messages` };
  const { engine } = await start('anthropic', [{ status: 307, headers }]);
  await expect(engine.ask(sampleQuestion().question)).rejects.toThrow('answered 307');
  expect(elsewhere.asked).toEqual([]);
});

test('a local endpoint gets no key, not even one meant for OpenAI', async () => {
  const { engine } = await start('compatible', [ANSWER], { keyless: true, env: { OPENAI_API_KEY: 'for-openai' } });
  expect(await engine.ask(sampleQuestion().question)).toBe(ANSWER);
});

test('a reply without token counts has an unknown price, not a price of nothing', async () => {
  const { engine } = await start('openai', [{ text: ANSWER, usage: { input: 0, cached: 0, output: 0 } }]);
  const { question, charges } = sampleQuestion();
  await engine.ask(question);
  expect(charges[0].costUsd).toBeNull();
});
