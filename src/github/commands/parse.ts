import { closest, distance } from 'fastest-levenshtein';
import { ownStatements } from '../../freeze/own-statements.ts';

export type Command =
  | { kind: 'run' | 'pair' | 'compare' | 'help' }
  | { kind: 'dismiss'; id: string; reason: string }
  | { kind: 'override'; commit?: string; reason: string }
  /** `problem` is our own Markdown, and holds nothing of the comment. */
  | { kind: 'mistake'; problem: string };

const USAGE = {
  pair: '`/verify pair`',
  compare: '`/verify compare`',
  dismiss: '`/verify dismiss <id> <reason>`',
  override: '`/verify override <reason>`',
  help: '`/verify help`',
};
type Verb = keyof typeof USAGE;
const VERBS = Object.keys(USAGE) as Verb[];
const MAX_REASON = 500;
/** An author can make two commits that share a short id. */
const FULL_COMMIT = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
/** A slash and a word that open a line. A path such as `/verify/email` is none. */
const OPENING = /^[^\S\n]*\/[^\S\n]*([a-z]{1,20})[.,:!]?(?!\S)/i;

function mistake(problem: string): Command {
  return { kind: 'mistake', problem };
}

/** One slip away, or with its verb run on. Other bots' commands, such as `/verified` and `/notify`, are further. */
function isMeantForUs(name: string): boolean {
  const isShuffled = [...name].sort().join('') === [...'verify'].sort().join('');
  return distance(name, 'verify') <= 1 || isShuffled || VERBS.some((verb) => name === `verify${verb}`);
}

function openingOf(line: string): { name: string; rest: string } | undefined {
  const [whole, word] = line.match(OPENING) ?? [];
  if (!whole || !word || !isMeantForUs(word.toLowerCase())) return undefined;
  return { name: word.toLowerCase(), rest: line.slice(whole.length) };
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

function bare(word = ''): string {
  return word.toLowerCase().replace(/^[`#<]|[`>]?[.,:!]?$/g, '');
}

function decision(verb: 'dismiss' | 'override', words: string[]): Command {
  const id = bare(words[0]);
  if (verb === 'dismiss' && !/^[0-9a-f]{8}$/.test(id)) {
    return mistake(`A dismissal needs the finding's id, the eight characters in the report. Write ${USAGE.dismiss}.`);
  }
  const commit = verb === 'override' && FULL_COMMIT.test(id) ? id : undefined;
  const reason = words.slice(verb === 'dismiss' || commit ? 1 : 0).join(' ');
  if (!/[\p{L}\p{N}]/u.test(reason))
    return mistake(`The report shows the reason, so one is needed. Write ${USAGE[verb]}.`);
  if (reason.length > MAX_REASON) return mistake(`A reason may have ${MAX_REASON} characters. Write a shorter one.`);
  return verb === 'dismiss' ? { kind: verb, id, reason } : { kind: verb, commit, reason };
}

/** A reason may run on to the end of its paragraph, in `more`. */
function interpret(name: string, rest: string, more: string[]): Command {
  const [first, ...words] = wordsOf(name.length > 'verify'.length + 1 ? name.slice('verify'.length) : rest);
  const typed = bare(first?.slice(0, 30));
  const verb = closest(typed, VERBS) as Verb;
  if (name !== 'verify' || (first && typed !== verb)) {
    const isNear = first && distance(typed, verb) <= verb.length / 2;
    return mistake(`That is no command. Did you mean ${isNear ? USAGE[verb] : '`/verify`'}? ${USAGE.help} lists them.`);
  }
  if (!first) return { kind: 'run' };
  if (verb === 'dismiss' || verb === 'override') return decision(verb, [...words, ...more.flatMap(wordsOf)]);
  return { kind: verb };
}

/** The command that opens a line of a comment's own prose. Quotations, code, lists and HTML hold none. */
export function parseCommand(body: string): Command | undefined {
  if (!body.split(/\r\n?|\n/).some(openingOf)) return undefined;
  const found = ownStatements(body)
    .filter(({ kind }) => kind === 'paragraph')
    .flatMap(({ text }) => {
      const lines = text.replace(/`[^`]*`/g, (span) => span.replaceAll('\n', ' ')).split('\n');
      return lines.flatMap((line, at) => {
        const opening = openingOf(line);
        return opening ? [{ ...opening, lines, at }] : [];
      });
    });
  const [only] = found;
  if (found.length > 1) return mistake('A comment can hold one command. Write each in a comment of its own.');
  return only && interpret(only.name, only.rest, only.lines.slice(only.at + 1));
}
