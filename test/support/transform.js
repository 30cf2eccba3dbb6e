import { createTransformer } from '@swc/jest';

const swc = createTransformer({ jsc: { target: 'es2022' } });

/** Jest's loader fails when two `import()` calls link one module at once, so the source's calls wait their turn. */
function inTurn(source) {
  const queued = "(globalThis.lastImport = Promise.resolve(globalThis.lastImport).then(() => import('$1')))";
  return source.replace(/\bimport\('([^']+)'\)(?!\.[A-Z])/g, queued);
}

export default {
  process(source, file, options) {
    // As the bundler's text loader does.
    if (file.endsWith('.md')) return { code: `module.exports = ${JSON.stringify(source)};` };
    return swc.process(file.includes('/src/') ? inTurn(source) : source, file, options);
  },
};
