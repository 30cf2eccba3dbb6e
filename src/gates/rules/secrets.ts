import type { Context } from '../../context.ts';
import { digestOf } from '../../digest.ts';
import { isDocs, isTest } from '../../freeze/file-kinds.ts';
import { matcher } from '../../policy/paths.ts';
import { type AddedSecret, addedSecrets } from '../../secrets/added.ts';
import { checked, type Evidence, type Observation } from '../../verdict/evidence.ts';

const MAX_LISTED = 20;
const SAMPLE_PATH = /(^|[/._-])(fixtures?|examples?|samples?|testdata|templates?)([/._-]|$)/i;
/** A password in an address is as often a local default as a secret, and a private key may be a test's own. */
const DOUBTFUL_KIND = /Connection|BasicAuth/i;
const KEY_KIND = /PrivateKey/i;
const PLACEHOLDER = /example|dummy|fake|sample|your|redacted|(\w)\1{7}|12345678|abcdefgh/i;

function looksReal({ path, kind, value }: AddedSecret): boolean {
  if (DOUBTFUL_KIND.test(kind)) return false;
  const isSample = isTest(path) || isDocs(path) || SAMPLE_PATH.test(path);
  return KEY_KIND.test(kind) ? !isSample : !PLACEHOLDER.test(value);
}

function toObservation(secret: AddedSecret): Observation {
  const { path, line, kind, value } = secret;
  const real = looksReal(secret);
  return {
    rule: 'secret-added',
    // The id is public, and a hash of a short password could be searched for.
    key: real ? digestOf(value) : kind,
    effect: real ? 'binding' : 'advice',
    path,
    line,
    message: `${path} adds ${real ? 'a secret' : 'what may be a secret'} (${kind}).`,
    remedy:
      'Revoke it, since it is now in the history, and remove it. For a dummy, list the path under `secrets.ignore` in the policy.',
  };
}

export async function secretsGate({ frozen }: Context): Promise<Evidence> {
  const isIgnored = matcher(frozen.policy.secrets.ignore);
  const added = (await addedSecrets(frozen.files)).filter(({ path }) => !isIgnored(path));
  // One that the base already holds was only moved or copied. A key's longest line stands for it.
  const mark = ({ value }: AddedSecret): string =>
    value
      .split('\n')
      .reduce((a, b) => (b.length > a.length ? b : a))
      .trim();
  const old = await frozen.repo.search(frozen.base, added.map(mark));
  const fresh = added.filter((secret) => !old.some(({ text }) => text.includes(mark(secret))));
  const worthSaying = fresh.filter((secret) => looksReal(secret) || !(isTest(secret.path) || isDocs(secret.path)));
  const observations = worthSaying
    .sort((a, b) => Number(looksReal(b)) - Number(looksReal(a)))
    .slice(0, MAX_LISTED)
    .map(toObservation);
  return checked('secrets', observations, 'no added line holds a secret that binds');
}
