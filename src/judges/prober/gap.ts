import type { Shown } from './plain/shown.ts';

/** The place inside two values where they differ most. */
export interface Gap {
  /** Each step down from the whole value: the container, and the key or index in it. */
  path: { owner: Shown; key: string | number }[];
  base: Shown;
  head: Shown;
  /** Only a field was added, or one way to say "nothing" became another. Such changes are nearly always meant. */
  minor: boolean;
}

export const ABSENT: Shown = { kind: 'opaque', label: 'absent' };

function isNothing(shown: Shown): boolean {
  return shown === ABSENT || (shown.kind === 'primitive' && /^(undefined|null|false)$/.test(shown.code));
}

function differs(base: Shown, head: Shown): boolean {
  if (base.kind === 'string' && head.kind === 'string' && (base.cut || head.cut)) {
    return !base.text.startsWith(head.text) && !head.text.startsWith(base.text);
  }
  return base.kind !== head.kind || JSON.stringify(base) !== JSON.stringify(head);
}

function* gapsIn(base: Shown, head: Shown, path: Gap['path']): Generator<Gap> {
  if (base.kind === 'unknown' || head.kind === 'unknown') return;
  if (base.kind === 'list' && head.kind === 'list' && base.maker === head.maker) {
    if (!base.cut && !head.cut && base.items.length !== head.items.length) {
      const extra = [...base.items.slice(head.items.length), ...head.items.slice(base.items.length)];
      yield { path, base, head, minor: extra.every(isNothing) };
    }
    for (const [key, item] of base.items.slice(0, head.items.length).entries()) {
      yield* gapsIn(item, head.items[key] as Shown, [...path, { owner: base, key }]);
    }
  } else if (base.kind === 'object' && head.kind === 'object') {
    for (const key of new Set([...base.fields.keys(), ...head.fields.keys()])) {
      const [before, after] = [base, head].map(({ fields, cut }) => fields.get(key) ?? (cut ? undefined : ABSENT));
      if (before && after) yield* gapsIn(before, after, [...path, { owner: base, key }]);
    }
  } else if (differs(base, head)) {
    const isAddition = base === ABSENT || (path.at(-1)?.owner.kind === 'object' && head.kind === 'opaque');
    yield { path, base, head, minor: isNothing(base) && (isNothing(head) || isAddition) };
  }
}

/** The first gap that is not minor, since an intended change to every result must not hide a mistake in a few. */
export function gapBetween(base: Shown, head: Shown): Gap | undefined {
  let first: Gap | undefined;
  for (const gap of gapsIn(base, head, [])) {
    if (!gap.minor) return gap;
    first ??= gap;
  }
  return first;
}
