export * from './assignment.ts';
export { canCast } from './casts.ts';
export * from './check.ts';
export { datePartNames } from './date-parts.ts';
export { type ExpressionFunction, expressionFunctions } from './functions.ts';
export * from './references.ts';
export {
  type ExpressionScope,
  isVariableNamed,
  type NamedColumn,
  type ScopeColumn,
  type ScopeVariable,
} from './scope.ts';
export type { ExpressionFault } from './syntax.ts';
export { type Span, type Token, type TokenKind, tokenize } from './tokenize.ts';
