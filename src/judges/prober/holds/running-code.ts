import { transform } from 'sucrase';
import type { Frozen } from '../../../freeze/freeze.ts';
import { readSources } from '../../../gates/integrity/sources.ts';
import { print } from '../../../gates/integrity/syntax/nodes.ts';
import { parseScript } from '../../../syntax/parse.ts';
import { changedScripts } from '../targets.ts';

/** Equal for texts that differ only in types, comments and layout. */
function runningCode(path: string, text = ''): string {
  try {
    const transforms = /\.[cm]?ts$/.test(path) ? (['typescript'] as const) : (['typescript', 'jsx'] as const);
    const { code } = transform(text, {
      transforms: [...transforms],
      jsxRuntime: 'preserve',
      disableESTransforms: true,
    });
    const statements = parseScript(path, code)?.program.body;
    return statements?.map((node) => print(node)).join('\n') ?? text;
  } catch {
    return text;
  }
}

/** Some JavaScript or TypeScript outside the tests would run differently. */
export async function changesRunningCode(frozen: Frozen): Promise<boolean> {
  const scripts = changedScripts(frozen.files);
  const { base, head } = await readSources(frozen, scripts);
  return scripts.some(
    ({ path, basePath }) => runningCode(basePath, base.texts.get(basePath)) !== runningCode(path, head.texts.get(path)),
  );
}
