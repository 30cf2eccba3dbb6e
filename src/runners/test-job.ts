import { KIT, type Selection } from './records.ts';
import { quote, rewriteScript } from './script.ts';

/** Stands first on PATH, and puts the hook back where a script has overwritten NODE_OPTIONS. */
const NODE_SHIM = `#!/bin/sh
case $NODE_OPTIONS in *test-hook.cjs*) ;; *) export NODE_OPTIONS="$PAIR_VERIFY_HOOK $NODE_OPTIONS" ;; esac
IFS=:; set -f
for dir in $PATH; do
  if [ -x "$dir/node" ] && [ -f "$dir/node" ] && ! [ "$dir/node" -ef "$0" ]; then exec "$dir/node" "$@"; fi
done
echo 'node: not found' >&2; exit 127`;

/** pnpm 12 is not a Node program, so its scripts are rewritten by a shell of ours, unless the repository names its own. */
const SCRIPT_SHELL = `#!/bin/sh
export PATH="$PAIR_VERIFY_OUT/${KIT}:$PATH"
pv_script=$(node "$PAIR_VERIFY_INSIDE/rewrite-script.cjs" "$2") || pv_script=$2
exec /bin/sh -c "$pv_script"`;

/** pytest itself fills in the step, so that each run in a chain has its own report. */
const PYTEST_OPTIONS = `--junitxml='\${PAIR_VERIFY_OUT}/pytest-\${PAIR_VERIFY_STEP}' -o junit_family=xunit1 --continue-on-collection-errors --maxfail=0`;

/** A task runner's cache would replay a run and give us no results. */
const PREPARE = `pv_kit="$PAIR_VERIFY_OUT/${KIT}"; mkdir -p "$pv_kit"; : >"$pv_kit/started"
printf '%s\\n' ${quote(NODE_SHIM)} >"$pv_kit/node"
printf '%s\\n' ${quote(SCRIPT_SHELL)} >"$pv_kit/script-shell"; chmod +x "$pv_kit/node" "$pv_kit/script-shell"
grep -qsE '^(scriptShell|shellEmulator)' pnpm-workspace.yaml || export pnpm_config_script_shell="$pv_kit/script-shell"
export PAIR_VERIFY_ROOT="$(pwd -P)" PATH="$pv_kit:$PATH" PAIR_VERIFY_ONLY=
export PAIR_VERIFY_HOOK="--require \\"$PAIR_VERIFY_INSIDE/test-hook.cjs\\"" PAIR_VERIFY_PYTEST=${quote(PYTEST_OPTIONS)}
export NODE_OPTIONS="$PAIR_VERIFY_HOOK $NODE_OPTIONS" PYTEST_ADDOPTS="$PYTEST_ADDOPTS $PAIR_VERIFY_PYTEST"
export TURBO_FORCE=true TURBO_TELEMETRY_DISABLED=1 NX_SKIP_NX_CACHE=true pnpm_config_bail=false
unset NODE_TEST_CONTEXT
sleep 0.01`;

/** Copies out each JUnit report that is newer than the run's start, with its path as the first line. */
const COLLECT_REPORTS = `cd "$PAIR_VERIFY_ROOT" && find . \\( -name node_modules -o -name .git \\) -prune -o \\
  -type f -iname '*.xml' -newer "$pv_kit/started" -exec sh -c 'for file; do
    grep -q "<testsuite" "$file" && { printf "%s\\n" "\${file#./}"; cat "$file"; } >"$PAIR_VERIFY_OUT/junit-$$-$((n += 1))"
  done' sh {} + 2>/dev/null`;

/** The file tells the hook that this is a study, and which variables the test scripts did not set. */
const START_STUDY = 'env -0 >"$pv_kit/study-env"';

/** The shell lines that run a test command so that its results land in `$PAIR_VERIFY_OUT`. */
export function testJob(command: string, selection: Selection | undefined, isStudy: boolean): string {
  const narrow = `export PAIR_VERIFY_ONLY="$pv_kit/only"; printf %s ${quote(JSON.stringify(selection ?? {}))} >"$PAIR_VERIFY_ONLY"`;
  const script = rewriteScript(command, { dir: '', narrowed: Boolean(selection) });
  const before = [PREPARE, selection ? narrow : '', isStudy ? START_STUDY : ''];
  return [...before, `(\n${script})`, 'pv_exit=$?', COLLECT_REPORTS, 'exit $pv_exit'].join('\n');
}
