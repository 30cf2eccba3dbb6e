import fs from 'node:fs';
import path from 'node:path';
import { KIT } from '../records.ts';
import { type Launch, NOTES_FILE, type Note, VISIT_FILE, type Visit } from './protocol.ts';

// Taken now, because tests replace `fs` functions and `process.env`.
const { openSync, writeSync, readFileSync, existsSync } = fs;
const { stringify, parse } = JSON;
/** A test may start a child with an empty environment, so the folder is found from this program's own. */
const out = process.env.PAIR_VERIFY_OUT ?? path.join(__dirname, '../out');
const baseline = path.join(out, KIT, 'study-env');

export const isStudy = existsSync(baseline);
/** This process runs test files for the mutation driver. */
export const isServing = process.env.PAIR_VERIFY_SERVE === '1';
/** Taken before the hook adds its flags and hides itself. */
const started = isStudy && {
  argv: [process.execPath, ...process.execArgv, ...process.argv.slice(1)],
  cwd: process.cwd(),
  env: { ...process.env },
};

let descriptor: number | undefined;

export function note(entry: Note): void {
  descriptor ??= openSync(path.join(out, NOTES_FILE), 'a');
  writeSync(descriptor, `${stringify(entry)}\n`);
}

export function currentVisit(): Visit | undefined {
  const file = path.join(out, KIT, VISIT_FILE);
  return existsSync(file) ? parse(readFileSync(file, 'utf8')) : undefined;
}

/** Says how this process was started. The units that it and its workers run belong to it. */
export function noteLaunch(serves?: Launch['serves']): void {
  if (!started) return;
  const given = new Set(readFileSync(baseline, 'utf8').split('\0'));
  const added = Object.entries(started.env).filter(([name, value]) => !given.has(`${name}=${value}`));
  const id = `${process.pid}`;
  note({ type: 'launch', id, launch: { ...started, env: Object.fromEntries(added) as Launch['env'], serves } });
  process.env.PAIR_VERIFY_LAUNCH = id;
  delete process.env.PAIR_VERIFY_SERVE;
}
