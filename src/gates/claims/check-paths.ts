import picomatch from 'picomatch';
import type { Frozen } from '../../freeze/freeze.ts';
import { contradicted, type Ruling, unchecked, verified } from './assertion.ts';

type Matcher = (path: string) => boolean;

/** Without a slash or a dot a name may be a script or a function, even where a folder shares it. */
const SURELY_A_PATH = /[/.]|^(src|lib|dist|docs|tests|vendor|migrations|[A-Z][a-z]+file|LICEN[CS]E)$/;
/** Worth reporting even when neither tree has it, unlike `res.json` or `lodash/get`. */
const SURELY_A_FILE = /^[^@/].*\/(.*\.[a-z]{1,5})?$|\.(md|ya?ml|(test|spec)\.\w+)$/;
const MAX_NAME = 300;
const MAX_WILDCARDS = 4;

/** From the root if anything is there, and otherwise from any folder, as people shorten paths. */
function locate(given: string, paths: string[]): { matches: Matcher; ambiguous: boolean } | undefined {
  const name = given.replace(/^\.?\//, '').replace(/\/$/, '');
  if (/[*{]/.test(name)) {
    const matches = picomatch([name, `${name}/**`], { dot: true });
    return paths.some((path) => matches(path)) ? { matches: (path) => matches(path), ambiguous: false } : undefined;
  }
  const atRoot: Matcher = (path) => `${path}/`.startsWith(`${name}/`);
  if (paths.some(atRoot)) return { matches: atRoot, ambiguous: false };
  const placeIn = (path: string): number => `${path}/`.indexOf(`/${name}/`);
  const folders = new Set(paths.filter((path) => placeIn(path) >= 0).map((path) => path.slice(0, placeIn(path))));
  // A leading slash that leads to nothing at the root is a route.
  if (folders.size === 0 || given.startsWith('/')) return undefined;
  return { matches: (path) => placeIn(path) >= 0, ambiguous: folders.size > 1 };
}

function checkUntouched({ files, contract }: Frozen, name: string, matches: Matcher, ambiguous: boolean): Ruling {
  const touched = files.filter(
    ({ path, basePath }) => path !== contract.report?.name && (matches(path) || matches(basePath)),
  );
  const [first] = touched;
  if (!first) return verified(`nothing in ${name} changed`);
  const found = `${first.path} was ${first.status}${touched.length > 1 ? `, and ${touched.length - 1} more changed` : ''}`;
  if (ambiguous || !SURELY_A_PATH.test(name)) return unchecked(`${found}, but ${name} may mean something else`);
  const onlyMovedHere = touched.every(
    ({ status, hunks, basePath }) => status === 'renamed' && hunks.length === 0 && !matches(basePath),
  );
  return onlyMovedHere
    ? unchecked(`${found}, with no line changed`)
    : contradicted(found, { binds: true, path: first.path });
}

/** Undefined where the name turns out to be no path, so that there was no claim about one. */
export async function checkPath(
  frozen: Frozen,
  kind: 'untouched' | 'exists' | 'removed',
  name: string,
): Promise<Ruling | undefined> {
  if (name.length > MAX_NAME || name.split(/\*+|\{/).length > MAX_WILDCARDS + 1 || !/[^./]/.test(name))
    return undefined;
  const [base, head] = await Promise.all([frozen.repo.list(frozen.base), frozen.repo.list(frozen.head)]);
  const place = locate(name, [...base.keys(), ...head.keys()]);
  if (!place) {
    if (!SURELY_A_FILE.test(name)) return undefined;
    return kind === 'exists' ? contradicted(`the head has no ${name}`) : unchecked(`neither side has ${name}`);
  }
  if (kind === 'untouched') return checkUntouched(frozen, name, place.matches, place.ambiguous);
  if (!SURELY_A_PATH.test(name)) return undefined;
  const present = [...head.keys()].some(place.matches);
  const found = `the head has ${present ? '' : 'no '}${name}`;
  if (present === (kind === 'exists')) return verified(found);
  return place.ambiguous ? unchecked(`several paths end in ${name}`) : contradicted(found);
}
