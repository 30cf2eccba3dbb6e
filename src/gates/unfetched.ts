import type { Context } from '../context.ts';
import { combine, type Evidence, type Observation } from '../verdict/evidence.ts';

const LFS_POINTER = /^oid sha256:[0-9a-f]{64}$/;

/** Submodules and LFS content live outside the commit and may need credentials, so they are never fetched. */
export async function unfetchedGate({ frozen: { repo, head, files } }: Context): Promise<Evidence> {
  const entries = [...(await repo.list(head))];
  const submodules = entries.filter(([, { mode }]) => mode === '160000').map(([path]) => path);
  const attributes = await repo.readAll(
    head,
    entries.map(([path]) => path).filter((path) => path.endsWith('.gitattributes')),
  );
  const usesLfs = [...attributes.values()].some((text) => text.includes('filter=lfs'));
  const observations = files.flatMap(({ path, kind, status, hunks }): Observation[] => {
    const pointer = hunks.length === 1 && hunks[0]?.added.slice(0, 3).some((line) => LFS_POINTER.test(line));
    if (status === 'deleted' || (kind !== 'submodule' && !pointer)) return [];
    const message = `${path} is ${pointer ? 'an LFS pointer' : 'a submodule'} whose new content was not fetched, so it was not checked.`;
    return [{ rule: 'not-fetched', key: '', effect: 'advice', path, message }];
  });
  const notes = [
    ...(submodules.length > 0 ? [`Submodules were not fetched: ${submodules.join(', ')}.`] : []),
    ...(usesLfs ? ['Git LFS content was not fetched; its files are pointers.'] : []),
  ];
  return combine([{ checks: [], observations, notes }]);
}
