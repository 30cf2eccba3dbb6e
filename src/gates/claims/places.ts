import path from 'node:path';
import type { Context } from '../../context.ts';
import { memo } from '../../memo.ts';
import { type Package, parsePackage, readProject } from '../../workspace/install/project.ts';
import { runnable, seenFrom } from './runnable.ts';

/** The folders besides the root in which the author of `sentence` may have run the command `line`. */
export type Places = (line: string, sentence: string) => Promise<string[]>;

const AT_ROOT = /\b(at|from|in) (the )?((repo(sitory)?|monorepo|workspace|project) )?root\b(?! of)/i;
const OTHER_MANIFESTS: [command: RegExp, manifests: string[]][] = [
  [/^(python3? -m )?pytest\b/, ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini']],
  [/^go /, ['go.mod']],
  [/^cargo /, ['Cargo.toml']],
];

function foldersAbove(file: string): string[] {
  const dir = path.posix.dirname(file);
  return dir === '.' ? [] : [dir, ...foldersAbove(dir)];
}

/** Each word, and for a path the folders above it. Headings and code blocks count, since either may name the place. */
function namesIn(text: string): Set<string> {
  const words = text.toLowerCase().match(/\.?@?\w(?:[\w@./-]{0,300}\w)?/g) ?? [];
  return new Set(words.flatMap((word) => [word, ...foldersAbove(word)]));
}

export function openPlaces({ frozen, workspace }: Context): Places {
  const { repo, head, files, contract } = frozen;

  /** The packages with such a manifest that the change touches or its author names. */
  const concerned = memo(async (manifest: string): Promise<Package[]> => {
    const touched = new Set(files.flatMap((file) => [...foldersAbove(file.path), ...foldersAbove(file.basePath)]));
    const named = namesIn([contract.title, contract.description, contract.report?.text].join('\n'));
    const paths = [...(await repo.list(head)).keys()].filter((file) => file.endsWith(`/${manifest}`));
    const texts = await repo.readAll(head, paths);
    const isNamed = ({ dir, manifest: { name = dir } }: Package): boolean =>
      [dir, `${name}`].flatMap((one) => [one, path.posix.basename(one)]).some((one) => named.has(one.toLowerCase()));
    return [...texts]
      .map(([file, text]) => parsePackage(path.posix.dirname(file), text))
      .filter((one) => touched.has(one.dir) || isNamed(one));
  });

  return async (line, sentence) => {
    if (AT_ROOT.test(sentence)) return [];
    const [project, { test }] = await Promise.all([readProject(repo, head), workspace.commandsAt(head)]);
    const manifests = OTHER_MANIFESTS.find(([command]) => command.test(line))?.[1] ?? ['package.json'];
    const packages = (await Promise.all(manifests.map(concerned))).flat();
    return packages.filter((one) => runnable(line, seenFrom(project, one), test?.run).run).map(({ dir }) => dir);
  };
}
