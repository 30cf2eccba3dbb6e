import type { Rule } from '../../../src/judges/reader/rule.ts';
import { errorSwallowed } from '../../../src/judges/reader/rules/error-swallowed.ts';
import { stubLeft } from '../../../src/judges/reader/rules/stub-left.ts';
import { suppressionAdded } from '../../../src/judges/reader/rules/suppression-added.ts';
import { undeclaredImport } from '../../../src/judges/reader/rules/undeclared-import.ts';
import { unusedCode } from '../../../src/judges/reader/rules/unused-code.ts';
import { parseScript } from '../../../src/syntax/parse.ts';

function cases(rule: Rule, fires: string[], quiet: string[]) {
  const find = (source: string) => {
    const ast = parseScript('src/cart.tsx', source);
    if (!ast) throw new Error(`Does not parse: ${source}`);
    return rule.find({ path: 'src/cart.tsx', source, ast });
  };
  describe(rule.id, () => {
    test.each(fires)('fires on %j, with the same key wherever it stands', (source) => {
      expect(find(source)).toHaveLength(1);
      expect(find(`let first;\r\n\r\n${source.replaceAll('\n', '\r\n')}`)[0]?.key).toBe(find(source)[0]?.key);
    });
    test.each(quiet)('stays quiet on %j', (source) => expect(find(source)).toEqual([]));
  });
}

cases(
  stubLeft,
  [
    "function tax() { throw new Error('Not implemented'); }",
    "const tax = () => { throw new Error('TODO'); };",
    'class Cart { tax() { throw new NotImplementedError(); } }',
    'function tax() {\n  // TODO: look up the rate\n  return 0;\n}',
    'function tax() { /* FIXME */ }',
  ],
  [
    "function tax(kind) { if (kind) return 1; throw new Error('not implemented'); }",
    "class Cart { tax() { throw new Error('Not implemented: subclasses must'); } }",
    "abstract class Cart { tax() { throw new Error('Not implemented'); } }",
    "class Cart {\n  /** @abstract */\n  tax() { throw new Error('Not implemented'); } }",
    'function tax(cents) {\n  // TODO: cache\n  return cents * rate();\n}',
    'function noop() {}',
    "function notImplemented() { throw new Error('Not implemented'); }",
  ],
);

cases(
  errorSwallowed,
  ['function pay() { try { charge(); } catch (error) {} }', 'async function pay() { await charge().catch(() => {}); }'],
  [
    'try { charge(); } catch { /* retried by the queue */ }',
    '// Best effort.\ntry { charge(); } catch {}',
    'try { charge(); } catch (error) { report(error); }',
    'function read(text) { try { return JSON.parse(text); } catch {} return text; }',
    'try { socket.close(); } catch {}',
    'try { path = realpath(path); } catch {}',
    'pending.catch(() => {});',
  ],
);

cases(
  suppressionAdded,
  [
    '// @ts-ignore\nrun();',
    'eval(text); // eslint-disable-line no-eval',
    '/* eslint-disable */',
    '// @ts-nocheck old code',
    '/* c8 ignore next 2 */\nrun();',
  ],
  [
    '// @ts-expect-error the types lag behind\nrun();',
    '// eslint-disable-next-line no-eval -- trusted input\nrun();',
    '// The types lag behind.\n// @ts-ignore\nrun();',
    "const text = '// @ts-ignore';",
    '// eslint-disable-next-line no-console\nconsole.log(1);',
    '// Never write @ts-ignore',
  ],
);

cases(
  undeclaredImport,
  ["import pad from 'pad/left';", "export * from '@acme/pad';", "require('pad');", "await import('pad');"],
  [
    "import 'fs/promises'; import 'node:test'; import './pad'; import '/pad';",
    "import '#pad'; import '@/pad'; import '~/pad'; import '$lib/pad'; import 'virtual:pad'; import 'vscode';",
    "try { require('pad'); } catch { fallBack(); }",
  ],
);

cases(
  unusedCode,
  ['function tax(n) { return tax(n - 1); }', 'export const tax = () => 1;', 'class Tax {}\nexport { Tax };'],
  [
    'function tax() {}\nrun(tax);',
    'const Tax = () => null;\nrender(<Tax />);',
    'export default function tax() {}',
    '@Injectable()\nclass Tax {}',
  ],
);
