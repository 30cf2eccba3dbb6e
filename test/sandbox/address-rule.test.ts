import fc from 'fast-check';
import { allowedAddresses, isPublicAddress, targetOf } from '../../src/sandbox/network/address-rule.ts';

// Functions only: nothing here opens a connection.
const SEEDED = { seed: 5, numRuns: 300 };
const SPECIAL = ['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12']
  .concat(['192.0.0.0/24', '192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/4', '240.0.0.0/4'])
  .map((range) => {
    const [start = '', bits] = range.split('/');
    const min = start.split('.').reduce((number, part) => number * 256 + Number(part), 0);
    return fc.nat(2 ** (32 - Number(bits)) - 1).map((offset) => min + offset);
  });
const special = fc.oneof(...SPECIAL);
const dotted = (n: number) => [24, 16, 8, 0].map((shift) => (n >>> shift) & 255).join('.');
const groups = (n: number) => `${(n >>> 16).toString(16)}:${(n & 0xffff).toString(16)}`;

test('no special IPv4 address is public, however IPv6 carries it', () => {
  fc.assert(
    fc.property(special, (n) => {
      const prefixes = ['::ffff:', '::', '::ffff:0:', '64:ff9b::', '64:ff9b:1::'];
      const forms = prefixes.flatMap((prefix) => [prefix + dotted(n), prefix + groups(n)]);
      const tunnels = [`2002:${groups(n)}::1`, `2001:0:1:1::${groups(~n)}`];
      expect([dotted(n), ...forms, ...tunnels].filter(isPublicAddress)).toEqual([]);
    }),
    SEEDED,
  );
});

test('a URL that spells an address as one number gives the plain address', () => {
  fc.assert(
    fc.property(special, (n) => {
      for (const host of [`${n}`, `0x${n.toString(16)}`]) expect(targetOf(`http://${host}/`)?.host).toBe(dotted(n));
    }),
    SEEDED,
  );
});

test('no local or multicast IPv6 address is public', () => {
  const local = fc.tuple(fc.integer({ min: 0xfc00, max: 0xffff }), fc.nat());
  fc.assert(
    fc.property(local, ([first, rest]) => !isPublicAddress(`${first.toString(16)}::${groups(rest)}`)),
    SEEDED,
  );
});

test.each(['::', '::1', '168.63.129.16', '2606:4700::1%eth0', 'localhost', ''])('%j is not public', (text) => {
  expect(isPublicAddress(text)).toBe(false);
});

test.each(['9.255.255.255', '11.0.0.0', '100.128.0.0', '172.32.0.0', '169.255.0.0', '2606:4700::1'])(
  '%s is public',
  (address) => expect(isPublicAddress(address)).toBe(true),
);

test("only the operator's registry is exempt, by host and port", () => {
  const rule = { registries: [{ host: 'npm.test', port: 443 }], own: ['11.0.0.2'] };
  const allowed = (url: string) => {
    const target = targetOf(url);
    return target && allowedAddresses(target, ['10.0.0.1', '11.0.0.1', '11.0.0.2'], rule);
  };
  expect(allowed('https://NPM.test/a')).toHaveLength(3);
  for (const url of ['http://npm.test', 'https://npm.test:444', 'https://a.npm.test', 'https://npm.test@other.test'])
    expect(allowed(url)).toEqual(['11.0.0.1']);
  expect(allowed('ftp://npm.test:443')).toBeUndefined();
});
