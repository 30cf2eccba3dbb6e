/** The program's own arguments end at `--`. */
function end(): number {
  const dashes = process.argv.indexOf('--', 2);
  return dashes === -1 ? process.argv.length : dashes;
}

export function hasFlag(flag: RegExp): boolean {
  return process.argv.slice(2, end()).some((argument) => flag.test(argument));
}

export function addFlags(...flags: string[]): void {
  process.argv.splice(end(), 0, ...flags);
}

export function dropFlags(flag: RegExp): void {
  const own = process.argv.slice(2, end());
  process.argv.splice(2, own.length, ...own.filter((argument) => !flag.test(argument)));
}
