const ENGINE_ERRORS = ['TypeError', 'RangeError', 'ReferenceError', 'SyntaxError', 'URIError'] as const;
const madeByCode = new WeakSet<object>();

/** The engine never calls the global constructors, so an error that came through one was made on purpose. */
export function watchErrorConstructors(): void {
  const remember = (error: object): object => {
    madeByCode.add(error);
    return error;
  };
  for (const name of ENGINE_ERRORS) {
    const original = globalThis[name];
    const watched = new Proxy(original, {
      construct: (target, args, newTarget) => remember(Reflect.construct(target, args, newTarget)),
      apply: (target, _, args) => remember(Reflect.construct(target, args)),
    });
    Object.assign(globalThis, { [name]: watched });
    original.prototype.constructor = watched;
  }
}

/** The engine raised it. Node's own errors have a code, and `JSON.parse` is how code refuses bad JSON on purpose. */
export function isEngineError(error: unknown): error is Error {
  if (!(error instanceof Error) || madeByCode.has(error) || 'code' in error) return false;
  return ENGINE_ERRORS.some((name) => name === error.name) && !String(error.stack).includes('at JSON.parse');
}

/** The innermost frame with a file is the repository's or a package's: not Node's, the probe's or a callback's. */
export function isRaisedInSubject(error: Error): boolean {
  const frames = String(error.stack).split('\n');
  const frame = frames.find((line) => /^\s+at .*:\d+:\d+\)?$/.test(line));
  return frame !== undefined && !/pair-verify|[( ]node:/.test(frame);
}
