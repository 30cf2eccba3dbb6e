import { digestOf } from '../../digest.ts';
import type { Contract } from '../../freeze/contract.ts';
import type { Frozen } from '../../freeze/freeze.ts';
import { maskSecrets } from '../../secrets/secrets.ts';
import type { Engine } from './engine.ts';

/** The parts of a model's context, by name and in order. */
export type Sections = Record<string, string>;

const GUIDELINE = /(^|\/)(AGENTS|CLAUDE|REVIEW)\.md$/i;
const CHARS_PER_TOKEN = 3;
/** Past this a model reads less carefully, however much it can hold. */
const MAX_DIFF_CHARS = 150_000;
const MAX_LISTED_FILES = 300;

/** The diff gets a third of the context. The rest is for the contract, the guidelines and what the tools return. */
export function diffRoom({ contextTokens }: Engine): number {
  return Math.min(MAX_DIFF_CHARS, Math.floor((contextTokens * CHARS_PER_TOKEN) / 3));
}

export function contractText({ title, description, issues, specs, report }: Contract): string {
  const documents = [...issues, ...specs, ...(report ? [report] : [])].map(({ name, text }) => `# ${name}\n\n${text}`);
  return [`# Title\n\n${title}`, ...(description ? [`# Description\n\n${description}`] : []), ...documents].join(
    '\n\n',
  );
}

/** Those at the root, and those in a folder above a changed file. */
async function guidelines({ repo, tip, files }: Frozen): Promise<string> {
  const applies = (path: string): boolean => {
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    return folder === '.github/' || files.some((file) => file.path.startsWith(folder));
  };
  const paths = [...(await repo.list(tip)).keys()].filter((path) => GUIDELINE.test(path) && applies(path));
  const texts = await repo.readAll(
    tip,
    paths.sort((a, b) => a.length - b.length),
  );
  return [...texts].map(([path, text]) => `# ${path}\n\n${text}`).join('\n\n');
}

function fileList({ files }: Frozen): string {
  const lines = files.slice(0, MAX_LISTED_FILES).map(({ status, path }) => `${status} ${path}`);
  return [...lines, ...(files.length > MAX_LISTED_FILES ? [`and ${files.length - MAX_LISTED_FILES} more`] : [])].join(
    '\n',
  );
}

/** What every conversation about this change starts with, and a note for each part that had to be cut. */
export async function background(frozen: Frozen, engine: Engine): Promise<{ sections: Sections; notes: string[] }> {
  const room = Math.floor((engine.contextTokens * CHARS_PER_TOKEN) / 8);
  const whole = Object.entries({
    contract: contractText(frozen.contract),
    guidelines: await guidelines(frozen),
    files: fileList(frozen),
    ...(frozen.app && { app: `This repository has an app. It starts with: ${frozen.app.start}` }),
  });
  const masked = await Promise.all(whole.map(async ([name, text]) => [name, await maskSecrets(text)] as const));
  const cut = masked.filter(([, text]) => text.length > room);
  return {
    sections: Object.fromEntries(
      masked.map(([name, text]) => [name, text.length > room ? `${text.slice(0, room)}\n[cut here]` : text]),
    ),
    notes: cut.map(([name]) => `${engine.name} read only the first ${room} characters of the ${name}.`),
  };
}

/** The mark is a hash of the texts, so none of them can close its own section, and the same change reads the same. */
export async function renderContext(sections: Sections): Promise<string> {
  const mark = digestOf(sections).slice(0, 12);
  const filled = Object.entries(sections).filter(([, text]) => text);
  return maskSecrets(filled.map(([name, text]) => `<${name} ${mark}>\n${text}\n</${name} ${mark}>`).join('\n\n'));
}
