import * as z from 'zod';
import { list, text } from './values.ts';

export const namedCheck = z.strictObject({
  name: text,
  criterion: text.optional().describe('In plain words, for a model to judge'),
});

export type NamedCheck = z.output<typeof namedCheck>;

/** The keys of the policy that hold named checks and the running app. */
export const checkFields = {
  checks: list(namedCheck),
};
