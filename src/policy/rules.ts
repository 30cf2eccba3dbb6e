import { RE2JS } from 're2js';
import * as z from 'zod';
import { messageOf } from '../errors.ts';
import { list, text } from './values.ts';

/** RE2 matches in linear time, so no line can make a pattern slow. */
const pattern = z
  .string()
  .min(1)
  .max(1000)
  .superRefine((source, context) => {
    try {
      RE2JS.compile(source);
    } catch (error) {
      context.addIssue({
        code: 'custom',
        message: `${messageOf(error)}. Patterns are RE2: no lookaround or backreferences.`,
      });
    }
  });

const requirement = z.strictObject({
  path: text,
  sections: list(text).describe('Headings that it must have, with text under them'),
});
const ban = z.strictObject({ pattern, paths: list(text).describe('Default: every file'), message: text.optional() });

/** The keys of the policy that hold the maintainer's rules. */
export const ruleFields = {
  protect: list(text).describe('Paths that must not change'),
  require: list(z.union([requirement, text.transform((path) => requirement.parse({ path }))])).describe(
    'Paths that must exist on the head',
  ),
  forbid: list(z.union([ban, pattern.transform((source) => ban.parse({ pattern: source }))])).describe(
    'Patterns that no added line may match',
  ),
  maxNewDependencies: z.number().int().nonnegative().optional().describe('The most packages that one change may add'),
  mustPass: list(text).describe('Commands that must pass, whatever the base did'),
  secrets: z.strictObject({ ignore: list(text).describe('Paths in which a secret is no finding') }).prefault({}),
};
