import common from './prompts/common.md';
import crossExamine from './prompts/cross-examine.md';
import findings from './prompts/findings.md';
import pair from './prompts/pair.md';
import primary from './prompts/primary.md';
import repair from './prompts/repair.md';
import witness from './prompts/witness.md';

export const INSTRUCTIONS = {
  primary: [common, primary, findings, witness].join('\n'),
  pair: [common, pair, findings, witness].join('\n'),
  repair: [common, repair, witness].join('\n'),
  crossExamine: [common, crossExamine].join('\n'),
};
