import type { Contract } from '../../freeze/contract.ts';
import { declaresBreak, ownWords } from '../../freeze/intent.ts';
import { MEMBER } from '../../freeze/merge-group.ts';
import { nameOf } from '../../syntax/names.ts';
import { failsByAssertion, namesIn } from './failures.ts';
import { assertionsOf, type Fate } from './fates.ts';
import type { Trial } from './old-tests.ts';
import type { Sources } from './sources.ts';
import { collect, identifiersIn, literalsIn } from './syntax/nodes.ts';
import { without } from './syntax/weakening.ts';
import { stemOf } from './touched.ts';
import { countShared, wordsOf } from './words.ts';

const REVERT = /^(\w+(\([^()]*\))?: )?(partial(ly)? )?(revert|roll ?back|back out)/i;
const REMOVAL =
  /\b(?:remov(?:e[sd]?|ing)|drop(?:s|ped|ping)?|delet(?:e[sd]?|ing)|no longer|stop(?:s|ped)?) (.{1,120})/i;
/** Where the thing removed ends, and its place or reason begins. */
const OBJECT_END = /[,;:.(]\s| (?:from|in|on|to|when|because|since|as|so|that|which|and)\b/i;
const DENIED = /\b(not|never|without|nothing)\b|n't\b/i;

/** What the contract says is removed, as words. Removed tests are not among it: those are retired by name. */
function removals(contract: Contract): Set<string>[] {
  return ownWords(contract)
    .split('\n')
    .flatMap((sentence) => {
      const found = REMOVAL.exec(sentence);
      const [object = ''] = found?.[1]?.split(OBJECT_END) ?? [];
      if (!found || DENIED.test(sentence.slice(0, found.index)) || /\b(test|spec|assertion)s?\b/i.test(object))
        return [];
      return [wordsOf(object.replace(/\b(support|option|unused|old|legacy|deprecated|dead|code)s?\b/gi, ''))];
    })
    .filter(({ size }) => size > 0);
}

/** Why the contract accounts for the loss of a test without naming it, if it does. */
export function declaredReasons(contract: Contract, { head }: Sources): (fate: Fate) => string | undefined {
  const titles = [contract.title, ...contract.issues.filter(({ name }) => name === MEMBER).map(({ text }) => text)];
  const reverts =
    titles.some((title) => REVERT.test(title)) || /^This reverts commit [\da-f]{7}/m.test(contract.description);
  const removed = removals(contract);
  return ({ result, file, home, shape, heirs }) => {
    if (reverts) return 'the change is a revert';
    // In `cart.label()` the thing tested is `label`: every test of the file may use `cart`.
    const holders = new Set(
      shape ? collect(shape.node, (node) => ('object' in node ? nameOf(node.object) : undefined)) : [],
    );
    const used = shape
      ? [...identifiersIn(shape.node), ...literalsIn(shape.node)].filter((name) => !holders.has(name))
      : [];
    const stillUsed = new Set(heirs.flatMap((heir) => (heir.shape ? [...identifiersIn(heir.shape.node)] : [])));
    const place = head.texts.has(home) ? [] : [stemOf(file)];
    const candidates = [...place, ...namesIn(result.name), ...used.filter((name) => !stillUsed.has(name))];
    const names = candidates.filter((name) => wordsOf(name).size > 0);
    const words = wordsOf(names.join(' '));
    const described = removed.some((object) => 2 * countShared(object, words) >= object.size);
    return described || declaresBreak(contract, names) ? 'the change declares the removal' : undefined;
  };
}

/**
 * An edited test's old version fails because the code gives another result. It does not, if the test only follows
 * a renamed name, a new signature or other calls to a mock. `lostLines` went from its file and those that it uses.
 */
export function showsNewBehaviour(trial: Trial, gone: Set<string>, lostLines: string[]): boolean {
  const { outcome, failure, shape, heirs } = trial;
  const message = failure?.message ?? '';
  if (outcome !== 'fails' || !failsByAssertion(message)) return false;
  if (/toHaveBeen\w*Called|toBeCalled|\b(spy|stub)\b.* called/.test(message.split('\n', 1)[0] ?? '')) return false;
  if (!shape || heirs.every((heir) => !heir.shape || heir.shape.body === shape.body)) {
    const code = lostLines.map((line) => (/import|require|mock/.test(line) ? line : line.replace(/(['"`]).*\1/, '')));
    return !code.flatMap(namesIn).some((name) => gone.has(name));
  }
  const stillUsed = new Set(heirs.flatMap((heir) => (heir.shape ? [...identifiersIn(heir.shape.node)] : [])));
  if ([...identifiersIn(shape.node)].some((name) => gone.has(name) && !stillUsed.has(name))) return false;
  const now = assertionsOf(heirs);
  const wanted = new Set(without(now, shape.assertions).map(({ expected }) => expected));
  return without(shape.assertions, now).some(({ expected }) => !wanted.has(expected));
}
