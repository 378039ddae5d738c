export * from './assignment.ts';
export { canCast } from './casts.ts';
export * from './check.ts';
export { datePartNames } from './date-parts.ts';
export { expressionFunctions } from './functions.ts';
export * from './references.ts';
export { type ExpressionScope, isVariableNamed, type ScopeVariable } from './scope.ts';
export { tokenize } from './tokenize.ts';
