import fs from 'node:fs';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { memo } from '../../../src/memo.ts';

interface Operation {
  id: string;
  method: string;
  path: string;
  needsBody: boolean;
  schema?: object;
}

/** GitHub ignores a field that it does not know, which would hide a misspelling. */
function closed(_key: string, node: { type?: unknown; properties?: unknown } | null) {
  return node?.type === 'object' && node.properties ? { additionalProperties: false, ...node } : node;
}

const extract = fs.readFileSync(new URL('openapi.json', import.meta.url), 'utf8');
const operations: Operation[] = JSON.parse(extract, closed).operations;
const ajv = new Ajv({ strict: false });
addFormats.default(ajv);
const validatorOf = memo((schema: object) => ajv.compile(schema));

/** Throws unless GitHub's OpenAPI description allows this write. Reads and GraphQL are outside it. */
export function checkWrite(method: string | undefined, pathname: string, sent: string) {
  if (method === 'GET' || pathname.endsWith('/graphql')) return;
  const operation = operations.find(
    (one) => one.method === method && new RegExp(`^/api/v3${one.path.replace(/\{\w+\}/g, '[^/]+')}$`).test(pathname),
  );
  if (!operation) throw new Error('the OpenAPI extract lacks this write; add it in scripts/openapi-extract.js');
  const { id, needsBody, schema } = operation;
  if (sent === '' && !needsBody) return;
  if (!schema) throw new Error(`${id} takes no body`);
  const validate = validatorOf(schema);
  if (!validate(JSON.parse(sent || 'null'))) throw new Error(`${id}: ${ajv.errorsText(validate.errors)}`);
}
