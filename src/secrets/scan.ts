import type { rules } from '@secretlint/secretlint-rule-preset-recommend';

export interface Secret {
  /** Secretlint's name for it, such as `GITHUB_TOKEN`. */
  kind: string;
  start: number;
  end: number;
}

type Rule = (typeof rules)[number];

interface Alarm {
  message: { kind: string; values: string[] };
  range: [number, number];
}

/** With this rule, a comment in the change could silence all the others. */
const FILTER_COMMENTS = '@secretlint/secretlint-rule-filter-comments';
const URL_PASSWORD = /^([a-z+:]+\/\/[^:/]+:)([^@]+)@/i;

/** The value alone. Some rules report a range that starts at the variable's name, or that runs on into the code. */
function narrow(text: string, { message: { kind, values }, range: [from, to] }: Alarm): Secret {
  const reported = values.find((value) => value.length === to - from) ?? text.slice(from, to);
  const start = Math.max(from, text.indexOf(reported, from));
  const [, beforePassword, password] = URL_PASSWORD.exec(reported) ?? [];
  if (beforePassword && password) {
    return { kind, start: start + beforePassword.length, end: start + beforePassword.length + password.length };
  }
  const value = kind === 'Npmrc_authToken' ? (/^["']?[\w+/=.~-]{8,}/.exec(reported)?.[0] ?? '') : reported;
  return { kind, start, end: start + value.length };
}

/**
 * Calls the rules directly. Secretlint's own runner keeps a profile of every call for the life of the process, and
 * takes quadratic time in both calls and findings.
 */
export async function scan(text: string): Promise<Secret[]> {
  const preset = await import('@secretlint/secretlint-rule-preset-recommend');
  const alarms: Alarm[] = [];
  const context = {
    createTranslator: () => (kind: string, data?: object) => ({ kind, values: Object.values(data ?? {}) }),
    report: (alarm: Alarm) => alarms.push(alarm),
  } as unknown as Parameters<Rule['create']>[0];
  // The npm rule looks for `_authToken` only in a file of this name.
  const source = { content: text, filePath: '.npmrc', ext: '' };
  for (const rule of preset.rules.filter(({ meta }) => meta.id !== FILTER_COMMENTS)) {
    await rule.create(context, {}).file?.(source as never);
  }
  return alarms.map((alarm) => narrow(text, alarm)).filter(({ start, end }) => end > start);
}
