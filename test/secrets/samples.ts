import { createHash, generateKeyPairSync } from 'node:crypto';

/** Secrets are made here at run time, so that none stands in the source. */
export function noise(length: number, seed = 0) {
  return createHash('sha512').update(`${seed}`).digest('hex').slice(0, length);
}

export function githubToken(seed = 0) {
  return ['ghp', noise(36, seed)].join('_');
}

export function privateKey() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}
