import { KIT, RECORDS_FILE, type Step } from './records.ts';
import { splitScript } from './shell-lists.ts';

export interface Place extends Pick<Step, 'dir' | 'parent'> {
  /** Only some test files are wanted, so linters need not run. */
  narrowed: boolean;
}

/** It changes or asks the shell itself, and what follows makes sense only if it succeeded. */
const GUARD =
  /^(cd|pushd|popd|export|unset|source|\.|eval|umask|ulimit|test|\[\[?|!|command -v|which|grep -q|exit|nvm)(\s|$)|^\w+=("[^"]*"|'[^']*'|\$\(.*\)|[^\s"'])*$|\$[?!]/;
/** It must never run after a failure. */
const ONLY_ON_SUCCESS = /^exit\b|(^|\s)(publish|push|deploy|release)(\s|$)/;
const ONLY_CHECKS =
  /^(npx )?(eslint|oxlint|prettier|biome|xo|standard|semistandard|stylelint|tsd|tstyche|attw|publint|tsc .*--noEmit|(nyc|c8) (report|check-coverage)|(npm run|(pnpm|yarn)( run)?)( -s)? (test:)?(lint(:\S+)?|typecheck))(\s|$)/;
const PYTEST = /^[\w ./-]*\bpytest( [^|<>()]*)?$/;

/**
 * `pv_step ID RECORD COMMAND` runs a step, copies its output to a log of bounded size, and records its exit code.
 * It waits only briefly for the copy, since a server that the step left running keeps the pipe open.
 */
const FUNCTIONS = `pv_copy() { ulimit -f 32768; trap '' XFSZ; exec tee -a "$PAIR_VERIFY_OUT/step-$1" 2>/dev/null; }
pv_step() {
  printf '%s}\\n' "$2" >>"$PAIR_VERIFY_OUT/${RECORDS_FILE}"
  pv_pipe="$PAIR_VERIFY_OUT/${KIT}/$1"; mkfifo "$pv_pipe.1" "$pv_pipe.2"
  pv_copy "$1" <"$pv_pipe.1" & pv_out=$!
  pv_err=$pv_out; pv_errors=1
  [ /dev/stdout -ef /dev/stderr ] || { pv_errors=2; pv_copy "$1" <"$pv_pipe.2" >&2 & pv_err=$!; }
  (export PAIR_VERIFY_STEP="$1"; pv_run=$3; set --; eval "$pv_run") >"$pv_pipe.1" 2>"$pv_pipe.$pv_errors"
  pv_code=$?; pv_waits=0
  while { kill -0 $pv_out || kill -0 $pv_err; } 2>/dev/null && [ $((pv_waits += 1)) -lt 100 ]; do sleep 0.005; done
  printf '%s,"exitCode":%s}\\n' "$2" $pv_code >>"$PAIR_VERIFY_OUT/${RECORDS_FILE}"
  return $pv_code
}
pv_first() { [ $1 = 0 ] && return $2; return $1; }`;

export function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function step(command: string, run: string, tolerated: boolean, { dir, parent }: Place): string {
  const id = Math.random().toString(36).slice(2);
  const openRecord = JSON.stringify({ type: 'step', id, command, tolerated, dir, parent }).slice(0, -1);
  return `pv_step ${id} ${quote(openRecord)} ${quote(run)}`;
}

function stepUnlessCheck(command: string, run: string, tolerated: boolean, place: Place): string {
  return place.narrowed && ONLY_CHECKS.test(command) ? ':' : step(command, run, tolerated, place);
}

/** It may run whatever came before it, and what follows may run however it ends. */
export function isPlainStep(command: string): boolean {
  return !GUARD.test(command) && !ONLY_ON_SUCCESS.test(command);
}

/** A script that runs `run` as the step `command`. */
export function recordedStep(command: string, run: string, place: Place): string {
  return `${FUNCTIONS}\n${stepUnlessCheck(command, run, false, place)}`;
}

/** The same script, but each step is recorded and `a && b` runs `b` even after `a` failed. The exit code stays. */
export function rewriteScript(script: string, place: Place): string {
  function chain(commands: string[], tolerated: boolean): string {
    const cut = commands.findIndex((command, index) => index > 0 && ONLY_ON_SUCCESS.test(command));
    if (cut > 0) return `{ ${chain(commands.slice(0, cut), tolerated)} && ${chain(commands.slice(cut), tolerated)}; }`;
    const [first = '', ...rest] = commands;
    if (GUARD.test(first)) return rest.length === 0 ? first : `{ ${first} && ${chain(rest, tolerated)}; }`;
    const unbailed = PYTEST.test(first) ? `${first} --maxfail=0` : first;
    const run = stepUnlessCheck(first, unbailed, tolerated, place);
    if (rest.length === 0) return run;
    const code = `pv_code_${rest.length}`;
    return `{ ${run}; ${code}=$?; ${chain(rest, tolerated)}; pv_first $${code} $?; }`;
  }

  const lines = splitScript(script)?.map(({ chain: commands, otherwise }, index, lists) => {
    const tolerated = otherwise !== '' || index < lists.length - 1;
    return chain(commands, tolerated) + otherwise;
  });
  return [FUNCTIONS, ...(lines ?? [step(script, script, false, place)]), ''].join('\n');
}
