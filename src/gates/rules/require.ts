import type { Context } from '../../context.ts';
import { matcher } from '../../policy/paths.ts';
import { checked, combine, type Evidence, type Observation } from '../../verdict/evidence.ts';

export async function requireGate({ frozen: { repo, head, policy } }: Context): Promise<Evidence> {
  if (policy.require.length === 0) return combine([]);
  const paths = [...(await repo.list(head)).keys()];
  const observations: Observation[] = [];
  for (const { path: pattern, sections } of policy.require) {
    const found = paths.filter(matcher([pattern]));
    if (found.length === 0) {
      const message = `${pattern} is required by the policy, and the head has no such file.`;
      observations.push({ rule: 'required-file', key: pattern, effect: 'binding', message });
    } else if (sections.length > 0) {
      const { missingSections } = await import('./sections.ts');
      const texts = await repo.readAll(head, found);
      // Where several files match, the one that comes nearest counts.
      const [{ path, missing } = { path: pattern, missing: [] }] = found
        .map((file) => ({ path: file, missing: missingSections(texts.get(file) ?? '', sections) }))
        .sort((a, b) => a.missing.length - b.missing.length);
      for (const section of missing) {
        const message = `${path} must have a section "${section}" with text under its heading.`;
        observations.push({ rule: 'required-section', key: section, effect: 'binding', path, message });
      }
    }
  }
  return checked('require', observations, 'every required file and section exists');
}
