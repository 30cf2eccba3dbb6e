import { setImmediate } from 'node:timers/promises';
import type { Context } from '../../context.ts';
import type { ChangedFile } from '../../freeze/diff.ts';
import { parseScript } from '../../syntax/parse.ts';
import type { Observation } from '../../verdict/evidence.ts';
import { isTouched, newSites } from './novelty.ts';
import type { Rule, Site } from './rule.ts';
import { RULES } from './rules.ts';
import { isTestOrSample, looksGenerated, MAX_SCRIPT_BYTES } from './scope.ts';

const MAX_FINDINGS_PER_RULE = 5;

type Side = 'base' | 'head';

/** Paths by what became of them. */
export interface Coverage {
  read: string[];
  tooLarge: string[];
  unparsed: string[];
  generated: string[];
}

interface Survey {
  sites: Map<Rule, Site[]>;
  coverage: Coverage;
}

function collect(file: ChangedFile, source: string, side: Side, sites: Survey['sites']): keyof Coverage {
  if (looksGenerated(source)) return 'generated';
  const ast = parseScript(side === 'head' ? file.path : file.basePath, source);
  if (!ast) return 'unparsed';
  for (const [rule, found] of sites) {
    if (side === 'head' && !rule.readsTests && isTestOrSample(file.path)) continue;
    for (const site of rule.find({ path: file.path, source, ast })) found.push(site);
  }
  return 'read';
}

/** Every site in these files on one side. Both sides carry the head's paths, so a renamed file lines up. */
async function survey({ frozen, signal }: Context, files: ChangedFile[], side: Side, rules: Rule[]): Promise<Survey> {
  const pathOf = (file: ChangedFile): string => (side === 'head' ? file.path : file.basePath);
  const entries = await frozen.repo.list(frozen[side]);
  const small = files.map(pathOf).filter((path) => (entries.get(path)?.size ?? 0) <= MAX_SCRIPT_BYTES);
  const sources = await frozen.repo.readAll(frozen[side], small);
  const sites = new Map(rules.map((rule): [Rule, Site[]] => [rule, []]));
  const coverage: Coverage = { read: [], tooLarge: [], unparsed: [], generated: [] };
  for (const file of files) {
    const source = sources.get(pathOf(file));
    coverage[source === undefined ? 'tooLarge' : collect(file, source, side, sites)].push(file.path);
    // The gates share this thread, and must not wait for thousands of files to parse.
    await setImmediate(undefined, { signal });
  }
  return { sites, coverage };
}

/** Sites that would read the same, such as one directive repeated in a file, are told once. */
function advise({ id, remedy }: Rule, sites: Site[]): Observation[] {
  const distinct = new Map<string, Site>();
  for (const site of sites) if (!distinct.has(site.message)) distinct.set(site.message, site);
  return [...distinct.values()].map(({ path, line, key, message }) => {
    return { rule: id, effect: 'advice', path, line, key, message, remedy };
  });
}

/** Runs every rule over what the change added to these scripts. */
export async function examine(
  context: Context,
  scripts: ChangedFile[],
): Promise<{ observations: Observation[]; notes: string[]; coverage: Coverage }> {
  const present = scripts.filter(({ status }) => status !== 'deleted');
  const { sites, coverage } = await survey(context, present, 'head', RULES);
  const hunks = new Map(present.map((file) => [file.path, file.hunks]));
  const suspects = new Map<Rule, Site[]>();
  await Promise.all(
    [...sites].map(async ([rule, found]) => {
      const touched = found.filter((site) => isTouched(site, hunks.get(site.path) ?? []));
      suspects.set(rule, rule.confirm && touched.length > 0 ? await rule.confirm(touched, context.frozen) : touched);
    }),
  );

  const firing = RULES.filter((rule) => suspects.get(rule)?.length);
  if (firing.length === 0) return { observations: [], notes: [], coverage };
  const earlier = scripts.filter(({ status }) => status !== 'added');
  const base = await survey(context, earlier, 'base', firing);
  const observations: Observation[] = [];
  const notes: string[] = [];
  for (const rule of firing) {
    const added = newSites(sites.get(rule) ?? [], base.sites.get(rule) ?? [], suspects.get(rule) ?? []);
    const advice = advise(rule, added);
    observations.push(...advice.slice(0, MAX_FINDINGS_PER_RULE));
    if (advice.length > MAX_FINDINGS_PER_RULE) {
      notes.push(`The reader shows ${MAX_FINDINGS_PER_RULE} of its ${advice.length} ${rule.id} findings.`);
    }
  }
  return { observations, notes, coverage };
}
