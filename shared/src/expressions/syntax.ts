import type { BinaryOperator, UnaryOperator } from '../plan/scalar.ts';
import type { DataType, TypeKind } from '../types/index.ts';
import type { Span } from './tokenize.ts';

export interface TypeSyntax {
  readonly kind: TypeKind;
  readonly settings: readonly Syntax[];
  readonly span: Span;
}

export type SyntaxShape =
  | { readonly kind: 'literal'; readonly type: DataType; readonly value: string }
  | { readonly kind: 'null'; readonly target: TypeSyntax }
  | { readonly kind: 'column'; readonly name: string; readonly componentName?: string }
  | { readonly kind: 'columnId'; readonly id: string }
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'cast'; readonly target: TypeSyntax; readonly operand: Syntax }
  | { readonly kind: 'unary'; readonly operator: UnaryOperator; readonly operand: Syntax }
  | { readonly kind: 'binary'; readonly operator: BinaryOperator; readonly left: Syntax; readonly right: Syntax }
  | { readonly kind: 'conditional'; readonly condition: Syntax; readonly whenTrue: Syntax; readonly whenFalse: Syntax }
  | { readonly kind: 'call'; readonly name: string; readonly nameSpan: Span; readonly args: readonly Syntax[] };

export type Syntax = SyntaxShape & { readonly span: Span };

export type SyntaxOf<Kind extends Syntax['kind']> = Extract<Syntax, { kind: Kind }>;

export interface ExpressionFault {
  /** `parse` is about the text alone; `type` is anything else that can be found without a row. */
  readonly kind: 'parse' | 'type';
  readonly message: string;
  readonly span: Span;
}

/** Unwinds to `checkExpression`, which hands back the fault. */
export class ExpressionError extends Error {
  constructor(readonly fault: ExpressionFault) {
    super(fault.message);
  }
}

export const parseFault = ({ from, to }: Span, message: string): ExpressionError =>
  new ExpressionError({ kind: 'parse', message, span: { from, to } });

export const typeFaultAt = (span: Span, message: string): ExpressionError =>
  new ExpressionError({ kind: 'type', message, span });
