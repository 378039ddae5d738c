import type { Scalar } from '@millrace/shared/plan';
import { Lowering, type RowSource } from './lower.ts';
import { type Fault, firstTruncationMark, type Step, Steps } from './steps.ts';

export interface ScalarContext extends RowSource {
  /** One moment for the whole run, so that every row and every component agrees on GETDATE. */
  readonly now: Date;
  /** Starts the name of each step. Letters, digits and `_`. */
  readonly prefix: string;
}

export interface CompiledScalar {
  /** NULL after an error, and shortened after a truncation. */
  readonly value: string;
  /** The same, but anything of its type after an error. It is cheaper where such rows go no further. */
  readonly unguarded: string;
  /** An INTEGER that is NULL unless the row failed. Absent when no row can. An error outranks a truncation. */
  readonly mark?: string;
  readonly faults: readonly Fault[];
}

export interface CompiledScalars {
  /** A layer reads only the row's columns and the steps of earlier layers. The results read all of them. */
  readonly layers: readonly (readonly Step[])[];
  readonly results: readonly CompiledScalar[];
}

/** Lowers scalars over one row to SQL that cannot throw. Marks are unique within one call. */
export function compileScalars(scalars: readonly Scalar[], context: ScalarContext): CompiledScalars {
  const steps = new Steps(context.prefix, context.now);
  const lowering = new Lowering(steps, context);
  const results = scalars.map((scalar): CompiledScalar => {
    const firstFault = steps.faults.length;
    const { result, mark: markSql } = steps.apart(() => lowering.term(scalar).sql);
    if (!markSql) return { value: result, unguarded: result, faults: [] };
    const mark = steps.name(markSql);
    const faults = steps.faults.slice(firstFault);
    const hasErrors = faults.some(({ kind }) => kind !== 'truncation');
    const value = hasErrors ? `CASE WHEN ${mark} < ${firstTruncationMark} THEN NULL ELSE ${result} END` : result;
    return { value, unguarded: result, mark, faults };
  });
  return { layers: steps.layers, results };
}

/** The text of the value that caused a row's mark. NULL for a row without one. */
export function offendingText({ mark, faults }: CompiledScalar): string {
  const marksOfText = new Map<string, number[]>();
  for (const { offending, mark } of faults) {
    if (offending) marksOfText.set(offending, [...(marksOfText.get(offending) ?? []), mark]);
  }
  const cases = [...marksOfText].map(([text, marks]) => `WHEN ${mark} IN (${marks.join(', ')}) THEN ${text}`);
  return cases.length === 0 ? 'NULL::VARCHAR' : `CASE ${cases.join(' ')} END`;
}
