/** A mapping from a file of the change's, whose values may be anything. */
export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function pick<Value>(fields: Record<string, Value>, keep: (name: string) => boolean): Record<string, Value> {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => keep(name)));
}

/** A broken file reads as empty. The package manager names its fault when a command runs. */
export async function parseYaml(text: string | undefined): Promise<Fields> {
  if (!text) return {};
  // The bundle gives a CommonJS package that is loaded late only a default export.
  const { parse } = (await import('yaml')).default;
  try {
    return fieldsOf(parse(text, { logLevel: 'error', merge: true, uniqueKeys: false }));
  } catch {
    return {};
  }
}
