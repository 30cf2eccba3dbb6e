// Usage: node scripts/openapi-extract.js FOLDER
// FOLDER is a copy of the npm package @octokit/openapi, which is too large to be a dependency.
import fs from 'node:fs';
import path from 'node:path';

/** The writes that the product makes. The fake GitHub refuses any other. */
const OPERATIONS = [
  'actions/cancel-workflow-run',
  'actions/re-run-workflow',
  'apps/create-installation-access-token',
  'checks/create',
  'checks/update',
  'issues/create-comment',
  'issues/delete-comment',
  'issues/update-comment',
  'pulls/create-review',
  'pulls/create-review-comment',
  'reactions/create-for-issue-comment',
];
const PROSE = ['description', 'title', 'example', 'examples'];

/** The keys of `properties` are field names, and a field may be called `title`. */
function withoutProse(node, isFields = false) {
  if (Array.isArray(node)) return node.map((item) => withoutProse(item));
  if (node === null || typeof node !== 'object') return node;
  const entries = Object.entries(node).filter(([key]) => isFields || !PROSE.includes(key));
  return Object.fromEntries(
    entries.map(([key, value]) => [key, withoutProse(value, !isFields && key === 'properties')]),
  );
}

const folder = process.argv[2];
if (!folder) throw new Error('Name the folder of @octokit/openapi.');
const read = (file) => fs.readFileSync(path.join(folder, file), 'utf8');
const { paths } = JSON.parse(read('generated/api.github.com.deref.json'));
const all = Object.entries(paths).flatMap(([route, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), route, operation })),
);
const operations = OPERATIONS.map((id) => {
  const match = all.find(({ operation }) => operation.operationId === id);
  if (!match) throw new Error(`The description has no operation ${id}.`);
  const { requestBody } = match.operation;
  const schema = withoutProse(requestBody?.content['application/json'].schema);
  return { id, method: match.method, path: match.route, needsBody: requestBody?.required ?? false, schema };
});

const source = `@octokit/openapi ${JSON.parse(read('package.json')).version}, from GitHub's REST API description`;
const extract = { source, generatedBy: 'scripts/openapi-extract.js', license: read('LICENSE'), operations };
const output = path.resolve(import.meta.dirname, '../test/support/fake-github/openapi.json');
fs.writeFileSync(output, `${JSON.stringify(extract, null, 2)}\n`);
