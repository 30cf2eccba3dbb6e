import type { Context } from './context.ts';
import { GATES } from './gates/gates.ts';
import { examinedBy, reviewBy } from './judges/model/judge.ts';
import type { Panel } from './judges/model/panel.ts';
import { reader } from './judges/reader/reader.ts';
import type { Mode } from './report/schema.ts';
import { settle } from './stages.ts';
import type { Part } from './verdict/arm.ts';
import { combine, type Evidence } from './verdict/evidence.ts';

/** The gates and the primary judge, at work. */
export interface SoloArm {
  gates: Promise<Part>[];
  reader: Promise<Part>;
  /** The primary model's findings: as tried, and after its own engine has cross-examined them. */
  model?: { tried: Promise<Evidence>; examined: Promise<Part> };
}

export function startSolo(context: Context, { primary, pair }: Panel, mode: Mode): SoloArm {
  const forGates = { ...context, model: primary ?? (mode === 'solo' ? undefined : pair) };
  // What one pull request claims, such as an untouched path, need not be true of several together.
  const applying = Object.entries(GATES).filter(([id]) => id !== 'claims' || context.frozen.queued < 2);
  const gates = applying.map(([id, gate]) => settle(id, 'gate', gate(forGates)));
  const tried = primary && reviewBy(context, primary);
  const model = tried && {
    tried,
    examined: settle(
      'primary-model',
      'primary',
      tried.then((evidence) => examinedBy(context, primary, evidence)),
    ),
  };
  const reading = context.frozen.queued ? Promise.resolve(combine([])) : reader(context);
  return { gates, reader: settle('reader', 'primary', reading), model };
}

export function stagesOf({ gates, reader, model }: SoloArm): Promise<Part>[] {
  return [...gates, reader, ...(model ? [model.examined] : [])];
}
