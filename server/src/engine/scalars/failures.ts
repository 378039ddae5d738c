import { type DataType, formatType } from '@millrace/shared/types';
import type { Failure, FaultKind, Term } from './steps.ts';
import { textOf } from './text-of.ts';

export const failureOf = (kind: FaultKind, reason: string, { sql, type }: Term): Failure => ({
  kind,
  reason,
  offending: textOf(sql, type),
});

export const invalid = (reason: string, value: Term): Failure => failureOf('conversion', reason, value);

export const outOfRange = (value: Term, to: DataType): Failure =>
  failureOf('overflow', `The value is out of range for ${formatType(to)}.`, value);

/** `hint` says what would have been accepted. */
export const unreadable = (text: Term, to: DataType, hint?: string): Failure =>
  invalid(`The text is not a valid ${formatType(to)}${hint ? `: expected ${hint}` : ''}.`, text);

export const tooLong = (value: Term, to: DataType): Failure =>
  failureOf('truncation', `The value is too long for ${formatType(to)}.`, value);
