import { list, text } from './values.ts';

/** The keys of the policy that hold the maintainer's rules. */
export const ruleFields = {
  protect: list(text).describe('Paths that must not change'),
  require: list(text).describe('Paths that must exist on the head'),
};
