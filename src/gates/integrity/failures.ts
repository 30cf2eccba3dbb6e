import { posix } from 'node:path';
import type { ChangedFile } from '../../freeze/diff.ts';
import { editedLines, stemOf } from './touched.ts';

const ASSERTION =
  /Assertion(Failed)?Error|ERR_ASSERTION|^[^\w\n]*(Error: )?(expect\(|expected\b|assert\b|Snapshot\b)|^ *(operator|expected):|Difference\b|^E\s+assert /im;
const MISSING =
  /is not (a function|a constructor|defined|exported)|cannot find (module|package)|could not locate module|not provide an export|named export|export named|failed to (load|resolve)|does not exist|no exported member|ENOENT|ModuleNotFound|ImportError|has no attribute|undefined(:| method)|cannot find symbol/i;
const IDENTIFIER = /[A-Za-z_$][\w$]*/g;
/** Keywords, and the wording of the errors above. */
const COMMON =
  /^(is|not|a|an|to|of|in|no|as|from|function|constructor|module|exports?|import|require|default|const|Error|TypeError|undefined|js|ts|src|lib|test|node|url|name|file)$/;

export function failsByAssertion(message = ''): boolean {
  return ASSERTION.test(message);
}

export function namesIn(text: string): string[] {
  return (text.match(IDENTIFIER) ?? []).filter((name) => !COMMON.test(name));
}

/** The names that a file of the code loses, and those of files that go. */
export function goneNames(code: ChangedFile[]): Set<string> {
  const names = code.flatMap((file) => {
    const kept = new Set(editedLines(file, 'added').flatMap(namesIn));
    const removed = editedLines(file, 'removed');
    const lost = removed.flatMap(namesIn).filter((name) => !kept.has(name));
    const exported = (lines: string[]): string[] => lines.filter((line) => /\bexports?\b/.test(line)).flatMap(namesIn);
    const stillExported = new Set(exported(editedLines(file, 'added')));
    const moved = file.status === 'deleted' || file.status === 'renamed';
    const place = moved ? namesIn(`${stemOf(file.basePath)} ${posix.basename(posix.dirname(file.basePath))}`) : [];
    return [...lost, ...exported(removed).filter((name) => !stillExported.has(name)), ...place];
  });
  return new Set(names);
}

/** The test fails for want of a name that it uses and the change takes away, and not for what the code does. */
export function lacksGoneName(message: string, testText: string, gone: Set<string>): boolean {
  const complaints = message.split('\n').filter((line) => MISSING.test(line) && !/^\s*(at |>? *\d+ \|)/.test(line));
  const loads = complaints.some((line) => /module|package|export|load|resolve/i.test(line));
  const used = new Set(namesIn(testText));
  return complaints.flatMap(namesIn).some((name) => gone.has(name) && (loads || used.has(name)));
}
