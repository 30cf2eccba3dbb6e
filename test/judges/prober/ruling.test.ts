import fc from 'fast-check';
import { ruleOn } from '../../../src/judges/prober/ruling.ts';

const flags = ['plausible', 'keepsBehaviour', 'observable', 'documented', 'declared', 'tested', 'mentioned'];
const facts = fc.record(Object.fromEntries(flags.map((flag) => [flag, fc.boolean()])));
const kind = fc.constantFrom('crash', 'hang', 'value', 'mutation', 'refusal', 'callbacks', 'acceptance', 'error');

test('a difference binds only for one of the three reasons, and never once it is declared', () => {
  fc.assert(
    fc.property(kind, facts, (kind, facts) => {
      const { effect } = ruleOn({ kind, probe: { target: '', steps: [] }, head: {} }, facts);
      const breaksPromise = facts.keepsBehaviour && facts.observable;
      const hasReason = facts.documented || (facts.plausible && (breaksPromise || ['crash', 'hang'].includes(kind)));
      expect(effect === 'binding').toBe(hasReason && !facts.declared);
      if (effect === 'none') expect([facts.tested, facts.mentioned]).toEqual([true, true]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
