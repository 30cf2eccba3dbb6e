import type * as z from 'zod';
import { ANSWERS } from './answers.ts';
import common from './prompts/common.md';
import crossExamine from './prompts/cross-examine.md';
import findings from './prompts/findings.md';
import pair from './prompts/pair.md';
import primary from './prompts/primary.md';
import repair from './prompts/repair.md';
import witness from './prompts/witness.md';

/** Something to ask a model: what it is told, and the shape of its answer. */
export interface Task<Schema extends z.ZodObject> {
  instructions: string;
  schema: Schema;
}

export function taskOf<Schema extends z.ZodObject>(schema: Schema, ...prompts: string[]): Task<Schema> {
  return { instructions: [common, ...prompts].join('\n'), schema };
}

export const TASKS = {
  primary: taskOf(ANSWERS.primary, primary, findings, witness),
  pair: taskOf(ANSWERS.pair, pair, findings, witness),
  repair: taskOf(ANSWERS.repair, repair, witness),
  crossExamine: taskOf(ANSWERS.crossExamine, crossExamine),
};
