import { types } from 'node:util';
import { type Callable, GETTER, type Surface } from '../protocol.ts';

const MAX_CALLABLES = 600;
const NO_MEMBER = /^_|^(constructor|prototype|length|name|arguments|caller|module\.exports)$/;

function isObject(value: unknown): value is object {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

function read(owner: object, name: string): unknown {
  try {
    return Reflect.get(owner, name);
  } catch {
    return undefined;
  }
}

function isBuiltIn(owner: object): boolean {
  const maker = Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
  return typeof maker === 'function' && maker.name !== '' && read(globalThis, maker.name) === maker;
}

/** The object and its prototypes, short of the language's own. */
function ownersOf(value: object | null): object[] {
  return value === null || isBuiltIn(value) ? [] : [value, ...ownersOf(Object.getPrototypeOf(value))];
}

function publicNames(owner: object): string[] {
  return Object.getOwnPropertyNames(owner).filter((name) => !NO_MEMBER.test(name));
}

/** Runs no getter. */
export function methodsOf(value: unknown): string[] | undefined {
  if (!isObject(value) || Array.isArray(value) || types.isTypedArray(value) || types.isProxy(value)) return undefined;
  const names = ownersOf(value).flatMap((owner) =>
    publicNames(owner).flatMap((name) => {
      const member = Object.getOwnPropertyDescriptor(owner, name);
      return member?.get ? [GETTER + name] : typeof member?.value === 'function' ? [name] : [];
    }),
  );
  if (typeof value === 'function') names.push('');
  if (types.isRegExp(value)) names.push('test');
  return names.length > 0 ? [...new Set(names)] : undefined;
}

function callablesOf(value: unknown, path: string[]): Callable[] {
  if (!isObject(value) || Array.isArray(value)) return [];
  const found: Callable[] = [];
  if (typeof value === 'function') {
    const hasMethods = isObject(value.prototype) && publicNames(value.prototype).length > 0;
    const isClass = hasMethods || /^class\b/.test(Function.prototype.toString.call(value));
    found.push({ path, arity: value.length, isClass });
  }
  if (path.filter((name) => name !== 'default').length >= 2 || path.length >= 3) return found;
  const members = [...new Set(ownersOf(value).flatMap(publicNames))];
  return [...found, ...members.flatMap((name) => callablesOf(read(value, name), [...path, name]))];
}

/** The names that a module exports. `()` stands for the module being a function itself. */
export function exportsOf(subject: unknown): string[] {
  if (!isObject(subject)) return [];
  // The own fields of an exported instance are its state, not exports.
  const isInstance = typeof subject === 'object' && ownersOf(subject).length > 1;
  const names = ownersOf(subject)
    .flatMap(publicNames)
    .filter((name) => (isInstance ? typeof read(subject, name) === 'function' : read(subject, name) !== undefined));
  return [...new Set(names), ...(typeof subject === 'function' ? ['()'] : [])];
}

export function surfaceOf(subject: unknown): Surface {
  const callables = callablesOf(subject, []).sort((a, b) => a.path.length - b.path.length);
  const isNamespace = types.isModuleNamespaceObject(subject);
  return { names: exportsOf(subject), callables: callables.slice(0, MAX_CALLABLES), isNamespace };
}
