import ipaddr from 'ipaddr.js';

/** The only part of IPv6 that is handed out. The forms that embed an IPv4 address outside it are thus refused too. */
const GLOBAL_IPV6 = '2000::/3';
/** Azure serves each machine its own settings at this address from a public range. */
const AZURE_HOST = '168.63.129.16';

/** False for every special range (private, loopback, link-local, CGNAT, multicast, 6to4, NAT64...) and for non-addresses. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  if (address.range() !== 'unicast') return false;
  if (address.kind() === 'ipv4') return address.toString() !== AZURE_HOST;
  return !text.includes('%') && address.match(ipaddr.parseCIDR(GLOBAL_IPV6));
}

/** A host and port, with the host as a URL spells it: lower case, and each address in its one plain form. */
export interface Target {
  host: string;
  port: number;
}

export function targetOf(text: string): Target | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || (url.protocol === 'http:' ? 80 : 443)),
  };
}

export interface AddressRule {
  registries: Target[];
  /** This machine's addresses. They lead to its own services even where they are public. */
  own: string[];
}

/** Those of a target's `addresses` that a task may connect to. */
export function allowedAddresses({ host, port }: Target, addresses: string[], rule: AddressRule): string[] {
  if (rule.registries.some((registry) => registry.host === host && registry.port === port)) return addresses;
  const plain = (address: string): string => ipaddr.parse(address).toString();
  return addresses.filter((address) => isPublicAddress(address) && !rule.own.map(plain).includes(plain(address)));
}
