import {
  type DataType,
  dt,
  exactRange,
  familyOf,
  fractionDigits,
  totalDigits,
  unboundedText,
} from '@millrace/shared/types';
import { refusal } from '../write-text.ts';

const plainTypes = {
  BOOLEAN: 'DT_BOOL',
  TINYINT: 'DT_I1',
  SMALLINT: 'DT_I2',
  INTEGER: 'DT_I4',
  BIGINT: 'DT_I8',
  UTINYINT: 'DT_UI1',
  USMALLINT: 'DT_UI2',
  UINTEGER: 'DT_UI4',
  UBIGINT: 'DT_UI8',
  FLOAT: 'DT_R4',
  DOUBLE: 'DT_R8',
  DATE: 'DT_DBDATE',
  UUID: 'DT_GUID',
  BLOB: 'DT_IMAGE',
} as const;

const types: Readonly<Record<string, DataType>> = {
  ...Object.fromEntries(Object.entries(plainTypes).map(([name, kind]) => [name, dt(kind)])),
  VARCHAR: unboundedText,
  TIME: dt('DT_DBTIME2', 6),
  TIME_NS: dt('DT_DBTIME2', 7),
  TIMESTAMP: dt('DT_DBTIMESTAMP2', 6),
  TIMESTAMP_NS: dt('DT_DBTIMESTAMP2', 7),
  'TIMESTAMP WITH TIME ZONE': dt('DT_DBTIMESTAMPOFFSET', 6),
};

/** The DT_* type for one of DuckDB's, if there is one. */
export function typeOfNative(native: string): DataType | undefined {
  const [, precision, scale] = native.match(/^DECIMAL\((\d+),(\d+)\)$/) ?? [];
  return precision ? dt('DT_NUMERIC', Number(precision), Number(scale)) : types[native];
}

export const isNested = (native: string): boolean => /^(STRUCT|MAP)\(|]$/.test(native);

/** SQL for the text of a value of one of DuckDB's types. */
export function textOfNative(value: string, native: string): string {
  const text = `CAST(${value} AS VARCHAR)`;
  if (isNested(native)) return `CAST(to_json(${value}) AS VARCHAR)`;
  if (native === 'BLOB') return `hex(${value})`;
  if (native === 'UUID') return `'{' || upper(${text}) || '}'`;
  if (native === 'TIMESTAMP WITH TIME ZONE') return `CAST(timezone('UTC', ${value}) AS VARCHAR) || ' +00:00'`;
  if (native === 'FLOAT' || native === 'DOUBLE') {
    return `CASE WHEN isnan(${value}) THEN 'NaN' ELSE replace(${text}, 'inf', 'Infinity') END`;
  }
  return native.startsWith('DECIMAL') ? `regexp_replace(${text}, '^(-?)\\.', '\\10.')` : text;
}

function inNanoseconds(value: string, name: string): string {
  const wayOut = ' in nanoseconds. Write seven-digit timestamps as text, or give the column a scale of 6.';
  const outOfRange = refusal(`Parquet cannot hold the ${name}`, value, wayOut);
  return `CASE WHEN ${value} < '1677-09-23' OR ${value} >= '2262-04-11' THEN ${outOfRange} ELSE CAST(${value} AS TIMESTAMP_NS) END`;
}

/** SQL that stores canonical text in the Parquet type that holds it exactly. Offsets and 100 ns times stay text. */
export function stored(value: string, name: string, type: DataType, usesNanoseconds: boolean): string {
  const family = familyOf(type);
  if (family === 'binary') return `unhex(${value})`;
  if (family === 'decimal') return `CAST(${value} AS DECIMAL(${totalDigits(type)}, ${exactRange(type).scale}))`;
  if (family === 'text' || type.kind === 'DT_DBTIMESTAMPOFFSET') return value;
  if (family === 'time') return fractionDigits(type) < 7 ? `CAST(${value} AS TIME)` : value;
  if (family === 'timestamp' && fractionDigits(type) < 7) return `CAST(${value} AS TIMESTAMP)`;
  if (family === 'timestamp') return usesNanoseconds ? inNanoseconds(value, name) : value;
  const [native] = Object.entries(plainTypes).find(([, kind]) => kind === type.kind) ?? ['VARCHAR'];
  return `CAST(${value} AS ${native})`;
}
