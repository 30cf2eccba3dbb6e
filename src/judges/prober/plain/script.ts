import { atom, calleeOf, mapValue, needsOf, type Step, type Value } from '../probe.ts';
import { quote, renderValue } from '../render.ts';
import { member, type Namer, namer } from './names.ts';

/** Where a test finds its module, and in which syntax. */
export interface Source {
  specifier: string;
  syntax: 'import' | 'require';
  /** What a reader would call the module. */
  name: string;
}

/** Steps as the lines of a test. */
export interface Script {
  imports: string[];
  name: Namer;
  /** The call of a step, with these arguments in place of its own. */
  call(step: number, args?: Value[]): string;
  /** The step as a statement, which keeps its result if a later step needs it. */
  statement(step: number, args?: Value[]): string;
  render(value: Value): string;
}

/** The import lines, and the expression for each path into the module. */
function importsOf(paths: string[][], source: Source, name: Namer): [string[], (path: string[]) => string] {
  const from = quote(source.specifier);
  const moduleName = source.name.replace(/^.*\//, '');
  if (source.syntax === 'require') {
    const local = name(moduleName);
    return [[`const ${local} = require(${from});`], (path) => member(local, ...path)];
  }
  const roots = [...new Set(paths.map(([root = 'default']) => root))];
  const locals = new Map(roots.map((root) => [root, name(root === 'default' ? moduleName : root)]));
  const named = [...locals]
    .filter(([root]) => root !== 'default')
    .map(([root, local]) => (root === local ? root : `${/^[a-z]\w*$/i.test(root) ? root : quote(root)} as ${local}`));
  const clauses = [locals.get('default'), named.length > 0 && `{ ${named.join(', ')} }`].filter(Boolean);
  return [
    [`import ${clauses.join(', ')} from ${from};`],
    ([root = 'default', ...rest]) => member(locals.get(root) as string, ...rest),
  ];
}

/** `new Cart()` and `createCart()` both give a `cart`. */
function resultWish(step: Step): string {
  const callee = calleeOf(step).replace(/^.*[.#]/, '');
  const made = step.construct ? callee : /^(?:create|make|build|get)([A-Z]\w*)$/.exec(callee)?.[1];
  if (!made || !/^[A-Z][a-z]/.test(made)) return step.construct ? 'instance' : 'result';
  return made.replace(/^./, (first) => first.toLowerCase());
}

export function scriptOf(steps: Step[], source: Source): Script {
  const name = namer();
  const paths = steps.filter(({ on }) => on === undefined).map(({ path }) => path);
  const [imports, reach] = importsOf(paths, source, name);
  const needed = new Set(steps.flatMap(needsOf));
  const results = steps.map((step, n) => (needed.has(n) ? name(resultWish(step)) : ''));

  const named = (value: Value): Value =>
    value.kind === 'result' ? atom('result', member(results[value.step] as string, ...value.path)) : value;
  const render = (value: Value): string => renderValue(mapValue(value, named));

  function call(n: number, args?: Value[]): string {
    const step = steps[n] as Step;
    const { on, path, construct, args: own } = step;
    const callee = on === undefined ? reach(path) : member(results[on] as string, ...path);
    if ('read' in step && step.read) return callee;
    return `${construct ? 'new ' : ''}${callee}(${(args ?? own).map(render).join(', ')})`;
  }

  function statement(n: number, args?: Value[]): string {
    return `${results[n] ? `const ${results[n]} = ` : ''}${steps[n]?.awaited ? 'await ' : ''}${call(n, args)};`;
  }

  return { imports, name, call, statement, render };
}
