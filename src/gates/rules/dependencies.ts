import type { Context } from '../../context.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { checked, combine, type Evidence, type Observation } from '../../verdict/evidence.ts';
import { parsePackage } from '../../workspace/install/project.ts';

const MANIFEST = /(^|\/)package\.json$/;
const OTHER_MANIFEST =
  /(^|\/)(requirements[^/]*\.txt|pyproject\.toml|go\.mod|Cargo\.toml|Gemfile|pom\.xml|composer\.json)$/;
/** `"a": "npm:b@1"` installs b. */
const ALIAS = /^npm:(@?[^@]+)/;

/** What any manifest of a commit depends on, apart from the repository's own packages. */
async function dependenciesAt({ repo }: Frozen, commit: string): Promise<Set<string>> {
  const texts = await repo.readAll(
    commit,
    [...(await repo.list(commit)).keys()].filter((path) => MANIFEST.test(path)),
  );
  const packages = [...texts.values()].map((text) => parsePackage('.', text));
  const own = new Set(packages.map(({ manifest }) => manifest.name));
  const names = packages.flatMap(({ dependencies }) =>
    dependencies.map(([name, range]) => ALIAS.exec(range)?.[1] ?? name),
  );
  return new Set(names.filter((name) => !own.has(name)));
}

export async function dependenciesGate({ frozen }: Context): Promise<Evidence> {
  const limit = frozen.policy.maxNewDependencies;
  if (limit === undefined) return combine([]);
  const path = frozen.files.find((file) => MANIFEST.test(file.path))?.path;
  const [before, after] = path
    ? await Promise.all([frozen.base, frozen.head].map((commit) => dependenciesAt(frozen, commit)))
    : [];
  const added = [...(after ?? [])].filter((name) => !before?.has(name));
  const message = `The policy allows ${limit} new dependencies, and the change adds ${added.length}: ${added.join(', ')}.`;
  const over: Observation[] =
    added.length > limit ? [{ rule: 'too-many-dependencies', key: '', effect: 'binding', path, message }] : [];
  const notes = frozen.files
    .filter((file) => OTHER_MANIFEST.test(file.path))
    .map((file) => `New dependencies in ${file.path} were not counted.`);
  return { ...checked('dependencies', over, `${added.length} new, of ${limit} allowed`), notes };
}
