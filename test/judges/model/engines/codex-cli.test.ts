import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { openCodexCli } from '../../../../src/judges/model/engines/codex-cli.ts';

/** Runs a shell script in Codex's place, for what the real one does only against a real server. */
async function askStandIn(script: string) {
  const HOME = fs.mkdtempSync(path.join(process.env.PAIR_VERIFY_TEST_ROOT as string, 'codex-'));
  for (const dir of ['bin', '.codex']) fs.mkdirSync(path.join(HOME, dir));
  fs.writeFileSync(path.join(HOME, 'bin/codex'), `#!/bin/sh\n${script.replaceAll('HOST_HOME', HOME)}`, { mode: 0o755 });
  fs.writeFileSync(path.join(HOME, '.codex/auth.json'), 'old');
  fs.writeFileSync(path.join(HOME, 'notes.txt'), 'private');
  const engine = await openCodexCli(undefined, { HOME, PATH: path.join(HOME, 'bin'), GITHUB_TOKEN: 'private' });
  const error = await engine
    .ask({
      instructions: '',
      context: '',
      schema: z.object({}),
      tools: [],
      trees: () => Promise.reject(new Error('A CLI gets no tree.')),
      charge: () => {},
      isSpent: () => false,
      signal: new AbortController().signal,
    })
    .catch((thrown) => thrown);
  return { error, login: fs.readFileSync(path.join(HOME, '.codex/auth.json'), 'utf8') };
}

test("a login that Codex renews by renaming reaches the operator's file", async () => {
  const { login } = await askStandIn('to=$(readlink ~/.codex/auth.json); printf new >"$to.tmp"; mv "$to.tmp" "$to"');
  expect(login).toBe('new');
});

test("a crash fails the judge with its output, and the operator's files and variables were out of sight", async () => {
  const { error } = await askStandIn('echo "saw [$GITHUB_TOKEN$(cat HOST_HOME/notes.txt 2>/dev/null)]" >&2; exit 3');
  expect(error).toMatchObject({
    rule: 'judge-failed',
    message: 'codex-cli ended with status 3 and no answer.',
    output: 'saw []',
  });
});
