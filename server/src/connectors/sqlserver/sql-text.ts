import { maskSql, replaceMarkers, sqlserver } from '@millrace/shared/connections';
import { type DataType, familyOf, type TypedValue } from '@millrace/shared/types';
import { doubleQuoted, quotingBy } from '../sql.ts';
import { nativeTypeOf } from './types.ts';

/** A name that holds `]` gets the standard quotes, which every TDS server reads. */
export const quote = quotingBy((name) => (name.includes(']') ? doubleQuoted.name(name) : `[${name}]`));

export const textLiteral = (text: string): string => `N'${text.replaceAll("'", "''")}'`;

/** Text and bytes travel as they are. The driver's encoders for other types lose digits, so those travel as text. */
export const travelsAsItself = (type: DataType): boolean => ['text', 'binary'].includes(familyOf(type));

export const markerVariable = (index: number): string => `@marker${index + 1}`;

export const withVariables = (sql: string): string => replaceMarkers(sql, sqlserver, markerVariable);

export const declarationsOf = (types: readonly DataType[]): string =>
  types.map((type, index) => `${markerVariable(index)} ${nativeTypeOf(type)}`).join(', ');

/**
 * A datetime of .003 is really .00333…, so only another datetime compares equal to it. A value that a datetime would
 * round gets the exact type.
 */
export const variableTypeOf = ({ type, value }: TypedValue): string =>
  type.kind === 'DT_DBTIMESTAMP' && !/\.\d\d[^037]/.test(value ?? '') ? 'datetime' : nativeTypeOf(type);

/** A datetime alone reads 2024-02-03 as the 2nd of March under `SET DATEFORMAT dmy`, so it goes by way of datetime2. */
export const castFromText = (text: string, native: string): string =>
  `CAST(${native === 'datetime' ? `CAST(${text} AS datetime2(3))` : text} AS ${native})`;

/**
 * A batch that takes one parameter for each marker, under the given names. A marker becomes a variable and not a
 * cast, since EXEC allows no expression as an argument.
 */
export function bindMarkers(sql: string, parameters: readonly TypedValue[]): { sql: string; names: string[] } {
  const names = parameters.map(({ type }, index) => `marker${index + 1}${travelsAsItself(type) ? '' : 'text'}`);
  const conversions = parameters.map((parameter, index) => {
    const [variable, native] = [markerVariable(index), variableTypeOf(parameter)];
    return travelsAsItself(parameter.type)
      ? ''
      : `DECLARE ${variable} ${native} = ${castFromText(`${variable}text`, native)}; `;
  });
  return { sql: conversions.join('') + withVariables(sql), names };
}

/** The `name type` pairs of the first set that `WITH RESULT SETS ((…))` declares. */
function declaredResults(sql: string): { name: string; type: string }[] {
  const code = maskSql(sql, sqlserver);
  const [start = 0, end = 0] =
    /\bWITH\s+RESULT\s+SETS\s*\(\s*\(((?:[^()]|\([^()]*\))+)\)/di.exec(code)?.indices?.[1] ?? [];
  const definitions = code.slice(start, end).matchAll(/(?:^|,)\s*('+|[^\s,']+)\s*(\w+\s*(?:\([^)]*\))?)/dg);
  return [...definitions].map(({ indices, 2: type = '' }) => {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    return { name: sql.slice(start + from, start + to), type: type.trim() };
  });
}

/** A plain query with the same columns, for a server that cannot describe parameters or a procedure's results. */
export function standInFor(sql: string, types: readonly DataType[]): string {
  const declared = declaredResults(sql).map(({ name, type }) => `CAST(NULL AS ${type}) AS ${name}`);
  if (declared.length > 0) return `SELECT ${declared.join(', ')}`;
  const nulls = types.map((type) => `CAST(NULL AS ${nativeTypeOf(type)})`);
  return replaceMarkers(sql, sqlserver, (index) => nulls[index] ?? 'NULL');
}
