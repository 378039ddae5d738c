export * from './references.ts';
export type { ExpressionScope, NamedColumn, ScopeColumn, ScopeVariable } from './scope.ts';
export { type Span, type Token, type TokenKind, tokenize } from './tokenize.ts';
