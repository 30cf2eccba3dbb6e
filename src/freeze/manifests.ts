import path from 'node:path/posix';

/** The folder of the nearest package.json above a file. The root is `.`. */
export function packageOf(file: string, files: { has(file: string): boolean }): string {
  const dir = path.dirname(file);
  return dir === '.' || dir === '/' || files.has(path.join(dir, 'package.json')) ? dir : packageOf(dir, files);
}

/** Undefined for a manifest that is missing or is no JSON. */
export function parseManifest(source: string | undefined): Record<string, unknown> | undefined {
  try {
    return source === undefined ? undefined : Object(JSON.parse(source));
  } catch {
    return undefined;
  }
}
