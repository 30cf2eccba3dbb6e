import type { Contract } from '../../freeze/contract.ts';
import { declaresBreak } from '../../freeze/intent.ts';
import type { Address, LoadBy, Surface } from './protocol.ts';
import { brief, type Suspect, witnessed } from './suspect.ts';
import type { Entry, Target } from './targets.ts';
import { loadingWitnesses } from './witness.ts';

/** Loads a module on the base and on the head. */
export type Survey = (address: Address, by?: LoadBy) => Promise<[Surface, Surface]>;

const MAX_LOST = 10;

function lostEntry(target: Target, entry: Entry, by: LoadBy, error: string, contract: Contract): Suspect {
  const input = `${by}('${entry.specifier}')`;
  const lacksPeer = entry.peers.some((peer) => error.includes(`'${peer}'`) || error.includes(`'${peer}/`));
  const names = [entry.specifier, entry.subpath.slice(2), ...(by === 'require' ? ['require', 'CommonJS', 'ESM'] : [])];
  const declared = declaresBreak(contract, names.filter(Boolean));
  return {
    rule: 'entry-point-broken',
    key: entry.specifier,
    effect: lacksPeer || declared || !target.isPublic ? 'advice' : 'binding',
    declared,
    path: target.file,
    message: `${input} works on the base and fails on the head: ${brief(error)}`,
    remedy: 'Make the entry point load again, or declare the breaking change in the description.',
    ...witnessed(loadingWitnesses(target, { package: entry.dir, subpath: entry.subpath }, by), {
      input,
      base: 'loads',
      head: brief(error),
    }),
  };
}

function lostExport(target: Target, address: Address, by: LoadBy, name: string, contract: Contract): Suspect {
  const isModule = name === '()' || name === 'default';
  const declared = declaresBreak(contract, isModule ? ['default', target.name] : [name]);
  const [base, head] =
    name === '()' ? ['is a function', 'is no function'] : [`exports ${name}`, `does not export ${name}`];
  const input = `${by ?? 'import'}('${target.name}')`;
  return {
    rule: 'export-removed',
    key: `${target.name} ${name}`,
    effect: declared || !target.isPublic ? 'advice' : 'binding',
    declared,
    path: target.file,
    message: `${input} ${base} on the base, but ${head} on the head.`,
    remedy: 'Export it again, or declare the breaking change in the description.',
    ...witnessed(loadingWitnesses(target, address, by, name), { input, base, head }),
  };
}

/** Every way in which a user could load a published package on the base must still work, and give the same names. */
export async function checkEntryPoints(targets: Target[], survey: Survey, contract: Contract): Promise<Suspect[]> {
  const suspects: Suspect[] = [];
  const unbuilt: Target[] = [];

  function compareNames(target: Target, address: Address, by: LoadBy, before: string[], after: string[]): void {
    // Under `require`, `default` is only an aid to transpilers.
    const lost = before.filter((name) => !after.includes(name) && !(by === 'require' && name === 'default'));
    suspects.push(...lost.map((name) => lostExport(target, address, by, name, contract)));
  }

  for (const target of targets) {
    const { entry } = target;
    if (!entry?.published) continue;
    const address = { package: entry.dir, subpath: entry.subpath };
    let loads = false;
    for (const by of ['import', 'require'] as const) {
      const [before, after] = await survey(address, by);
      // That Node can `require` an ES module is no promise of the package's.
      if (before.error !== undefined || (by === 'require' && before.isNamespace)) continue;
      loads = true;
      if (after.error === undefined) compareNames(target, address, by, before.names, after.names);
      else suspects.push(lostEntry(target, entry, by, after.error, contract));
    }
    if (!loads) unbuilt.push(target);
  }
  // These come last, because the transpiler, once in, forgives what Node would not.
  for (const target of unbuilt) {
    const [before, after] = await survey(target.address);
    if (before.error === undefined && after.error === undefined) {
      compareNames(target, target.address, undefined, before.names, after.names);
    }
  }
  const distinct = suspects.filter(({ key }, n) => suspects.findIndex((other) => other.key === key) === n);
  return distinct.sort((a, b) => Number(a.declared) - Number(b.declared)).slice(0, MAX_LOST);
}
