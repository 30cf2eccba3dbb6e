import type { Judged } from '../../src/judges/prober/mutation/survivors.ts';
import type { StrykerMutant } from './stryker.ts';

const FATES: Record<string, string> = {
  Killed: 'killed',
  Timeout: 'killed',
  Survived: 'confirmed',
  NoCoverage: 'unreached',
};

/** The two write the same mutant with other spaces, brackets, quotes and filler. */
function plain(replacement: string): string {
  const code = replacement.replace(/^\(\) => |^(case .*|default):$/s, '').replace(/Stryker was here!?/, 'mutant');
  return code.replace(/[\s(){}'"`,]/g, '');
}

/** Lines about the mutants that both made. A mutant is known by where it ends and what it becomes. */
export function compareVerdicts(ours: Judged[], theirs: StrykerMutant[]): string[] {
  const left = new Set(theirs);
  const pairs = ours.flatMap((mutant) => {
    const { start, end } = mutant.node.loc as StrykerMutant['location'];
    const twin = [...left].find(({ file, location, replacement, mutatorName }) => {
      const sameStart = mutatorName === 'ArrowFunction' || location.start.column === start.column + 1;
      const sameEnd = location.end.line === end.line && location.end.column === end.column + 1;
      return file === mutant.file && sameStart && sameEnd && plain(replacement) === plain(mutant.replacement);
    });
    return twin && left.delete(twin) ? [{ mutant, twin }] : [];
  });
  const differing = pairs.filter(({ mutant, twin }) => FATES[twin.status] !== mutant.fate);
  return [
    `mutants: ${ours.length} ours, ${theirs.length} Stryker's, ${pairs.length} the same, ${pairs.length - differing.length} with the same verdict`,
    ...differing.map(
      ({ mutant: { file, line, original, replacement, fate }, twin }) =>
        `  ${file}:${line} ${original} -> ${replacement}: ${fate}, Stryker ${twin.status}`,
    ),
    ...[...left].map(
      ({ file, location, replacement }) => `  only Stryker's: ${file}:${location.start.line} -> ${replacement}`,
    ),
  ];
}
