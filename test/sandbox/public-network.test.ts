import { PROXY_PORT, REFUSAL } from '../../src/sandbox/network/proxy-address.ts';
import { startRegistry } from '../support/registry.ts';
import { manifest, pullRequest } from '../support/repository.ts';
import { installHead, operatorWith } from '../workspace/install-fixture.ts';

let allowed: Awaited<ReturnType<typeof startRegistry>>;
let other: typeof allowed;

beforeAll(async () => {
  allowed = await startRegistry([{ name: 'lib' }]);
  other = await startRegistry([{ name: '@other/lib' }]);
});
afterEach(() => expect(other.requests).toEqual([]));
afterAll(() => {
  allowed.close();
  other.close();
});

const operator = () => ({
  ...operatorWith(`registry=${allowed.url}`, 'noproxy=127.0.0.1'),
  publicNetworkOnly: { registries: [allowed.url] },
  limits: { memoryMb: 1000, processes: 200, diskMb: 200, commandSeconds: 60 },
});

/** Prints what becomes of a request to `host`: made directly, forwarded, and tunnelled. */
const ASK = `
const http = require('http'), { once } = require('events'), host = process.argv[2];
const proxy = { host: '127.0.0.1', port: ${PROXY_PORT} };
const status = (request) => once(request, 'response').then(([answer]) => answer.resume().statusCode, (error) => error.code);
(async () => {
  const [{ statusCode }, socket] = await once(http.request({ ...proxy, method: 'CONNECT', path: host }).end(), 'connect');
  console.log(
    await status(http.get('http://' + host + '/lib', { agent: new http.Agent() })),
    await status(http.get({ ...proxy, path: 'http://' + host + '/lib' })),
    statusCode === 200 ? await status(http.get({ path: '/lib', createConnection: () => socket })) : statusCode,
  );
  process.exit();
})().catch((error) => console.log(error.code));`;

const withNetwork = () =>
  pullRequest({ '.github/pair-verify.yml': 'sandbox: { network: true }', 'ask.js': ASK }, { 'a.txt': 'a' });

test("installs from the operator's registry", async () => {
  const repo = pullRequest({ 'package.json': manifest({ dependencies: { lib: '1.0.0' } }) }, { 'a.txt': 'a' });
  expect(await installHead(repo, operator(), `node -p 'require("lib")'`)).toEqual({ output: 'lib 1.0.0' });
});

test('refuses a private registry that only the repository names, and says so', async () => {
  const files = {
    '.npmrc': `@other:registry=${other.url}\n`,
    'package.json': manifest({ dependencies: { '@other/lib': '1.0.0' } }),
  };
  await expect(installHead(pullRequest(files, { 'a.txt': 'a' }), operator())).rejects.toMatchObject({
    rule: 'address-refused',
    output: expect.stringContaining(`${REFUSAL} ${other.host}`),
  });
});

test("the policy's network leads only through the proxy, which goes by host and port", async () => {
  const hosts = [allowed.host, other.host, other.host.replace('127.0.0.1', 'localhost')];
  const { output } = await installHead(
    withNetwork(),
    operator(),
    hosts.map((host) => `node ask.js ${host}`).join('\n'),
  );
  expect(output?.split('\n')).toEqual(['ECONNREFUSED 200 200', 'ECONNREFUSED 403 403', 'ECONNREFUSED 403 403']);
});

test("the operator can forbid the policy's network", async () => {
  const forbidding = { ...operator(), forbidPolicyNetwork: true };
  expect((await installHead(withNetwork(), forbidding, `node ask.js ${allowed.host}`)).output).toBe('ECONNREFUSED');
});
