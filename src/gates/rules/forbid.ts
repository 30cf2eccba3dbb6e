import { RE2JS } from 're2js';
import type { Context } from '../../context.ts';
import { addedLines } from '../../freeze/diff.ts';
import { isPolicyPath } from '../../policy/load.ts';
import { matcher } from '../../policy/paths.ts';
import { clip } from '../../report/plain-text.ts';
import { checked, combine, type Evidence, type Observation } from '../../verdict/evidence.ts';

const MAX_LISTED = 20;

export async function forbidGate({ frozen: { files, policy } }: Context): Promise<Evidence> {
  if (policy.forbid.length === 0) return combine([]);
  const observations = policy.forbid.flatMap(({ pattern, paths, message }) => {
    const compiled = RE2JS.compile(pattern);
    const applies = paths.length > 0 ? matcher(paths) : (): boolean => true;
    const found: Observation[] = [];
    // The policy file has to spell out what it forbids.
    for (const file of files.filter(({ path }) => applies(path) && !isPolicyPath(path))) {
      for (const [line, text] of addedLines(file)) {
        if (found.length >= MAX_LISTED) return found;
        if (!compiled.test(text)) continue;
        found.push({
          rule: 'forbidden-pattern',
          key: `${pattern} ${text.trim()}`,
          effect: 'binding',
          path: file.path,
          line,
          message: `${file.path} adds a line that matches \`${clip(pattern, 200)}\`, which the policy forbids.`,
          remedy: message,
        });
      }
    }
    return found;
  });
  return checked('forbid', observations, 'no added line matches a forbidden pattern');
}
