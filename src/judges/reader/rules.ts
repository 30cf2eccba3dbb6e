import type { Rule } from './rule.ts';
import { errorSwallowed } from './rules/error-swallowed.ts';
import { stubLeft } from './rules/stub-left.ts';
import { suppressionAdded } from './rules/suppression-added.ts';
import { undeclaredImport } from './rules/undeclared-import.ts';
import { unusedCode } from './rules/unused-code.ts';

/** Most important first. */
export const RULES: Rule[] = [undeclaredImport, stubLeft, errorSwallowed, unusedCode, suppressionAdded];
