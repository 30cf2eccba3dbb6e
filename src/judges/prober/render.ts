import { needsOf, type Probe, type Step, type Value } from './probe.ts';

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

const programs = new WeakMap<Probe, string>();

/** A string literal in single quotes. */
export function quote(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  return `'${escaped.replace(/\\.|'/g, (part) => ({ '\\"': '"', "'": "\\'" })[part] ?? part)}'`;
}

function access(root: string, path: string[]): string {
  return root + path.map((name) => (IDENTIFIER.test(name) ? `.${name}` : `[${quote(name)}]`)).join('');
}

function keyOf(name: string): string {
  if (name === '__proto__') return `['__proto__']`;
  return IDENTIFIER.test(name) ? name : quote(name);
}

function resultName(step: number): string {
  return `result${step + 1}`;
}

/** `watched` adds the calls that record callbacks. */
export function renderValue(value: Value, watched = false): string {
  switch (value.kind) {
    case 'string':
      return quote(value.text);
    case 'number':
      return String(value.number);
    case 'atom':
      return value.code;
    case 'callback':
      return watched ? `spy(${value.code})` : value.code;
    case 'result':
      return access(resultName(value.step), value.path);
    case 'unknown':
      return 'undefined';
    case 'array':
      return `[${value.items.map((item) => renderValue(item, watched)).join(', ')}]`;
    case 'object': {
      const fields = value.entries.map(([name, child]) => `${keyOf(name)}: ${renderValue(child, watched)}`);
      if (value.form === 'symbol') fields.push("[Symbol.for('key')]: 1");
      if (value.form === 'module') fields.unshift("[Symbol.toStringTag]: 'Module'");
      if (value.form === 'bare' || value.form === 'module') fields.unshift('__proto__: null');
      const literal = fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
      if (value.form === 'instance') return `Object.assign(new (class Thing {})(), ${literal})`;
      return value.form === 'frozen' ? `Object.freeze(${literal})` : literal;
    }
  }
}

function renderCall(step: Step, subject: string, watched: boolean): string {
  const args = step.args.map((arg) => {
    const code = renderValue(arg, watched);
    return watched && (arg.kind === 'array' || arg.kind === 'object') ? `watch(${code})` : code;
  });
  const callee = access(step.on === undefined ? subject : resultName(step.on), step.path);
  return step.read ? callee : `${step.construct ? 'new ' : ''}${callee}(${args.join(', ')})`;
}

function statements({ steps }: Probe, render: (step: Step) => string): string[] {
  const used = new Set(steps.flatMap(needsOf));
  return steps.map(
    (step, n) => `${used.has(n) ? `const ${resultName(n)} = ` : ''}${step.awaited ? 'await ' : ''}${render(step)}`,
  );
}

/** The function that `observe` takes. The search and the witness run this same text, with the module as `subject`. */
export function renderProgram(probe: Probe): string {
  const known = programs.get(probe);
  if (known) return known;
  const lines = statements(probe, (step) => `call(() => ${renderCall(step, 'subject', true)})`);
  const body = lines.map((line) => `  ${line};\n`).join('');
  const tools = ['call', 'spy', 'watch'].filter((tool) => body.includes(`${tool}(`));
  const program = `async ({ ${tools.join(', ')} }) => {\n${body}}`;
  programs.set(probe, program);
  return program;
}

/** The calls alone, for a reader. `moduleName` stands for a module that is itself a function. */
export function renderCalls(probe: Probe, moduleName: string): string {
  return statements(probe, (step) => {
    if (step.on !== undefined) return renderCall(step, '', false);
    const [root = moduleName, ...path] = step.path.filter((name) => name !== 'default');
    return renderCall({ ...step, path }, root, false);
  }).join('; ');
}
