// Judges the mutants of a plan, one visit at a time, so that no test ever competes for a port or a file.
import fs from 'node:fs';
import path from 'node:path';
import { FATES_FILE, type Fate, PLAN_FILE, type Plan, type Task, type Unit } from '../plan.ts';
import { shareUnits } from '../share.ts';
import { tryFresh } from './fresh.ts';
import { stopRunners, stopSharedRunners } from './visits.ts';
import { tryWarm } from './warm.ts';

const FEW = 10;

const plan: Plan = JSON.parse(fs.readFileSync(PLAN_FILE, 'utf8'));
const units = new Map(plan.units.map((unit) => [unit.id, unit]));
const fates = new Map<number, Fate['fate']>();
/** For each mutant, the units that it has still to face. */
const toFace = new Map(plan.tasks.map(({ site, units: ids }) => [site, new Set(ids)]));
const hasWithstood = new Set<number>();

function settle(site: number, fate: Fate['fate']): void {
  fates.set(site, fate);
  fs.appendFileSync(path.join(`${process.env.PAIR_VERIFY_OUT}`, FATES_FILE), `${JSON.stringify({ site, fate })}\n`);
}

/** A mutant that survives in this way has had all its modules loaded anew. */
async function faceAlone(site: number, ids: Iterable<string>): Promise<Fate['fate']> {
  let isJudged = true;
  let hasRun = false;
  for (const id of ids) {
    const { outcome, reached } = await tryFresh(units.get(id) as Unit, [site]);
    if (outcome === 'failed' && reached.has(site)) return 'killed';
    isJudged &&= outcome === 'passed';
    hasRun ||= reached.has(site);
  }
  return isJudged && hasRun ? 'survived' : 'unjudged';
}

async function faceWarm(unit: Unit): Promise<void> {
  const sites = [...toFace].filter(([site, ids]) => !fates.has(site) && ids.has(unit.id)).map(([site]) => site);
  // A lone mutant that has withstood other units will likely need confirming here, and that visit can do for both.
  const isLone = sites.length === 1 && sites.every((site) => hasWithstood.has(site));
  for (const site of isLone ? sites : await tryWarm(unit, sites, (dead) => settle(dead, 'killed'))) {
    hasWithstood.add(site);
    toFace.get(site)?.delete(unit.id);
    if (toFace.get(site)?.size === 0) settle(site, 'survived');
  }
}

function survivors(): Task[] {
  return plan.tasks.filter(({ site }) => fates.get(site) === 'survived');
}

/** Survivors that can be on together, as none lies within another. */
function nextToConfirm(): Task[] {
  const group: Task[] = [];
  for (const task of survivors()) {
    const overlaps = ({ file, start, end }: Task): boolean =>
      file === task.file && start < task.end && task.start < end;
    if (!group.some(overlaps)) group.push(task);
  }
  return group;
}

/** Where the group fails, or one mutant keeps another from running, each is tried alone. */
async function confirm(group: Task[]): Promise<void> {
  const alone = new Map(group.map(({ site }) => [site, [] as string[]]));
  for (const unit of plan.units) {
    const sites = group.filter((task) => task.units.includes(unit.id)).map(({ site }) => site);
    const together = sites.length > 1 ? await tryFresh(unit, sites) : undefined;
    for (const site of sites) {
      if (together?.outcome !== 'passed' || !together.reached.has(site)) alone.get(site)?.push(unit.id);
    }
  }
  for (const [site, ids] of alone) {
    const fate = ids.length > 0 ? await faceAlone(site, ids) : 'survived';
    settle(site, fate === 'survived' ? 'confirmed' : fate);
  }
}

async function confirmSurvivors(): Promise<void> {
  stopSharedRunners();
  for (let group = nextToConfirm(); group.length > 0; group = nextToConfirm()) await confirm(group);
}

async function judge(): Promise<void> {
  for (const unit of plan.units) await faceWarm(unit);
  const open = plan.tasks.filter(({ site }) => !fates.has(site));
  // If time runs out among the slow mutants, the survivors so far should be fit to report.
  if (open.length > FEW) await confirmSurvivors();
  for (const { site, units: ids } of open) {
    const left = [...(toFace.get(site) ?? [])];
    const fate = await faceAlone(site, left);
    const wasFresh = left.length === ids.length && left.every((id) => units.get(id)?.launch.serves !== 'in-process');
    settle(site, fate === 'survived' && wasFresh ? 'confirmed' : fate);
  }
  if (shareUnits(survivors(), plan.units, plan.cores).length <= 1) await confirmSurvivors();
}

async function confirmAll(): Promise<void> {
  for (const { site } of plan.tasks) fates.set(site, 'survived');
  await confirmSurvivors();
}

function finish(): never {
  stopRunners();
  process.exit(0);
}

fs.rmSync(PLAN_FILE);
setTimeout(finish, plan.deadline - Date.now());
void (plan.stage === 'judge' ? judge() : confirmAll()).then(finish);
