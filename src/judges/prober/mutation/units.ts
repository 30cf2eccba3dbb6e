import { z } from 'zod';
import { memo } from '../../../memo.ts';
import { parseLine } from '../../../runners/read-records.ts';
import { rewriteScript } from '../../../runners/script.ts';
import { type Launch, NOTES_FILE, WHOLE_COMMAND } from '../../../runners/study/protocol.ts';
import { REPO_INSIDE } from '../../../sandbox/bubblewrap.ts';
import type { Unit } from './plan.ts';

/** What a run over the instrumented code showed. */
export interface Study {
  units: Unit[];
  /** Every site that ran, whether or not its test passed. */
  reached: Set<number>;
  /** Some tests ran in a browser, which reports no site. */
  usedBrowser: boolean;
}

function noteSchema() {
  const [text, number] = [z.string(), z.number()];
  const launch = z.object({
    argv: z.array(text),
    cwd: text,
    env: z.record(text, text),
    serves: z.enum(['in-process', 'in-workers']).optional(),
  });
  const cost = { unit: text, steps: number, ms: number };
  return z.discriminatedUnion('type', [
    z.object({ type: z.literal('launch'), id: text, launch }),
    z.object({ type: z.literal('unit'), unit: text, launch: text }),
    z.object({ type: z.literal('outside'), unit: text, site: number }),
    z.object({ type: z.literal('test'), ...cost, file: text, name: text, passed: z.boolean(), sites: z.array(number) }),
    z.object({ type: z.literal('closed'), ...cost }),
    z.object({ type: z.literal('browser') }),
  ]);
}

/** Reads a study's notes. The change's code can write there too, so a line that is no valid note is passed over. */
export function readStudy(reports: Map<string, string>, command: string, wallMs: number): Study {
  const schema = noteSchema();
  const whole: Launch = {
    argv: ['sh', '-c', rewriteScript(command, { dir: '', narrowed: true })],
    cwd: REPO_INSIDE,
    env: {},
  };
  const study: Study = { units: [], reached: new Set(), usedBrowser: false };
  const launches = new Map<string, Launch>();
  const unitOf = memo((id: string): Unit => {
    const ms = id === WHOLE_COMMAND ? wallMs : 0;
    const unit = { id, launch: whole, tests: [], red: [], outside: [], steps: 0, slowestMs: ms, ms };
    study.units.push(unit);
    return unit;
  });

  for (const line of reports.get(NOTES_FILE)?.split('\n') ?? []) {
    const note = schema.safeParse(parseLine(line)).data;
    if (note?.type === 'browser') study.usedBrowser = true;
    if (note?.type === 'launch') launches.set(note.id, note.launch);
    if (!note || !('unit' in note)) continue;
    const unit = unitOf(note.unit);
    if ('steps' in note) unit.steps = Math.max(unit.steps, note.steps);
    if (note.type === 'unit') unit.launch = launches.get(note.launch) ?? whole;
    if (note.type === 'closed') unit.ms = note.ms;
    if (note.type === 'outside') {
      unit.outside.push(note.site);
      study.reached.add(note.site);
    }
    if (note.type !== 'test') continue;
    for (const site of note.sites) study.reached.add(site);
    unit.slowestMs = Math.max(unit.slowestMs, note.ms);
    if (note.passed) unit.tests.push({ name: note.name, file: note.file, sites: note.sites });
    else unit.red.push(note.name);
  }
  for (const unit of study.units) {
    // Tests are told apart by name, so a namesake of a red one cannot count either.
    unit.tests = unit.tests.filter(({ name }) => !unit.red.includes(name));
    unit.outside = [...new Set(unit.outside)];
  }
  return study;
}
