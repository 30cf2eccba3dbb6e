// Usage: node scripts/schemas.js [OUTPUT_DIRECTORY]
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const root = path.resolve(import.meta.dirname, '..');
const outdir = path.resolve(process.argv[2] ?? path.join(root, 'schemas'));

// The input side: a policy file may leave out its defaults, and a report's reader must allow fields added later.
const contents = `
  import * as z from 'zod';
  import { policySchema } from './src/policy/schema.ts';
  import { reportSchema } from './src/report/schema.ts';
  const publish = (title, schema) => ({ title, ...z.toJSONSchema(schema, { io: 'input' }) });
  export default { report: publish('Pair Verify report', reportSchema), policy: publish('Pair Verify policy', policySchema) };
`;

// Node 20 cannot import TypeScript.
const { outputFiles } = await build({
  stdin: { contents, resolveDir: root },
  bundle: true,
  format: 'esm',
  write: false,
});
const schemas = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);

fs.mkdirSync(outdir, { recursive: true });
for (const [name, schema] of Object.entries(schemas.default)) {
  fs.writeFileSync(path.join(outdir, `${name}.schema.json`), `${JSON.stringify(schema, null, 2)}\n`);
}
