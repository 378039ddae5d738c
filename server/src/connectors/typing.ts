import type { DescribedColumn } from '@millrace/shared/metadata';
import { type DataType, dt, exactRange, totalDigits, unboundedText } from '@millrace/shared/types';

/** All that a database's type says about a column. */
export type Typing = Omit<DescribedColumn, 'name'>;

/** For a type that SSIS has no match for. */
export const asText = (nativeType: string, type: DataType = unboundedText): Typing => ({
  type,
  note: `No DT_* type matches ${nativeType}, so it is read and written as text.`,
});

export const decimalWithoutPrecision: Typing = {
  type: dt('DT_NUMERIC', 38, 10),
  typeIsAssumed: true,
  note: 'It is declared without a precision. Choose another type if DT_NUMERIC(38,10) does not suit it.',
};

/** The `(precision,scale)` of a decimal that holds every value of this exact type. */
export const decimalSize = (type: DataType): string => `(${totalDigits(type)},${exactRange(type).scale})`;
