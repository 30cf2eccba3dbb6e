/** A function that reports its calls. */
export interface Site {
  file: string;
  name: string;
  role: 'function' | 'constructor' | 'method';
  /** It is its module's default export. */
  isDefault: boolean;
  awaited: boolean;
}

/** One line of the report: a call, after those that made and used its `this`. */
export interface Recording {
  /** `site` is a `Site` as JSON, and `args` an array literal. */
  calls: { site: string; args: string }[];
  threw: boolean;
}

export const CALLS_REPORT = 'prober-calls';
/** In `args`, `source("…")` holds a function's text, which may not parse. */
export const FUNCTION_TEXT = 'source';
export const MAX_STEPS = 8;
export const MAX_LINE = 16_000;
export const MAX_REPORT_BYTES = 8 * 2 ** 20;
