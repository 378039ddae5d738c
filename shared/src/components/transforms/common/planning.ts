import type { PlanContext } from '../../../analysis/plan-context.ts';
import { columnNumber, type Id, type OutputColumn } from '../../../document/index.ts';
import {
  type Assignment,
  choose,
  convert,
  type ErrorCodes,
  errorCodesFrom,
  failure,
  type Guard,
  literal,
  type Rows,
  replaceNull,
  type Scalar,
} from '../../../plan/index.ts';
import { commonType, type DataType, dt } from '../../../types/index.ts';
import { type CastSettings, cast } from '../../casting.ts';
import { type ColumnPart, columnAt, outputPart } from './columns.ts';

export type Context = PlanContext<unknown>;

/** Those of SSIS's Data Conversion. */
export const conversionCodes = errorCodesFrom(-1071607681);

/** SSIS has a code for each way in which an expression can fail. These are a failed cast's, and a truncation's. */
export const expressionCodes: ErrorCodes = {
  conversion: -1073442716,
  truncation: -1071607766,
  signMismatch: -1073442716,
  overflow: -1073442716,
};

export const truth = (value: boolean): Scalar => literal(dt('DT_BOOL'), String(value));

/** False where the condition is NULL. */
export const isTrue = (condition: Scalar): Scalar => replaceNull(condition, truth(false));

export const wholeNumber = (value: number): Scalar => literal(dt('DT_I8'), String(value));

/** A value that validation has already shown to be there. */
export function validated<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error('A component was planned although it is not valid.');
  return value;
}

/** For a failure that has no disposition. */
export const failingGuard = (name: string, id?: Id): Guard => ({
  onError: 'fail',
  onTruncation: 'fail',
  codes: conversionCodes,
  column: { name, number: id === undefined ? 0 : columnNumber(id) },
});

interface Storing {
  /** With these, a failure follows the column's dispositions. Otherwise it fails the run. */
  readonly codes?: ErrorCodes;
  /** With these, the value is cast. Otherwise it is converted exactly. */
  readonly casting?: CastSettings;
}

/** Stores a value in a column, in the type that the column has at design time. */
export function store(context: Context, part: ColumnPart, value: Scalar, { codes, casting }: Storing = {}): Assignment {
  const { id, name, type } = validated(columnAt(context, part));
  const guard = codes ? context.guard(part, codes, name) : failingGuard(name, id);
  return { id, value: casting ? cast(value, type, casting) : convert(value, type), guard };
}

/** Fills columns of `Output` from their sources in one input, and with NULL where they have none. */
export function copyColumns(
  context: Context,
  rows: Rows,
  {
    input = 'Input',
    columns = context.output('Output').columns,
  }: { input?: string; columns?: readonly OutputColumn[] } = {},
): Assignment[] {
  return columns.map(({ id, sources }) => {
    const [part, source] = [outputPart(id), sources?.[input]];
    const value = source ? rows.column(source) : literal(validated(columnAt(context, part)).type, null);
    return store(context, part, value);
  });
}

/** A working column that fails the rows for which `holds` is false. It is NULL where that is ignored. */
export const rule = (
  context: Context,
  holds: Scalar,
  guard: Guard,
  reason: string,
  offending?: Scalar,
): Assignment => ({
  id: context.builder.scratchId(),
  value: choose(holds, truth(true), failure(dt('DT_BOOL'), reason, offending)),
  guard,
});

export const sharedType = (left: Scalar, right: Scalar): DataType => validated(commonType(left.type, right.type));
