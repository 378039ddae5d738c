import { countMarkers, findByName, sqlserver } from '@millrace/shared/connections';
import type { DescribedColumn, TableName } from '@millrace/shared/metadata';
import { type DataType, unboundedText, type Value } from '@millrace/shared/types';
import type { Connection } from 'tedious';
import { markerName, missingTable, returnsNoRows } from '../columns.ts';
import type { DatabaseSubject, ListedTable } from '../connector.ts';
import { declarationsOf, markerVariable, quote, standInFor, textLiteral, withVariables } from './sql-text.ts';
import { describeType } from './types.ts';
import { query } from './wire.ts';

type Fields = Record<string, Value | undefined>;

const clrTypeId = '240';

export const objectIdOf = (table: TableName): string => `OBJECT_ID(${textLiteral(quote.table(table))})`;

export async function listTables(connection: Connection): Promise<ListedTable[]> {
  const sql = 'SELECT TABLE_SCHEMA AS s, TABLE_NAME AS n, TABLE_TYPE AS t FROM INFORMATION_SCHEMA.TABLES ORDER BY 1, 2';
  return (await query(connection, sql)).map(({ s, n, t }) => ({
    schema: s ?? '',
    name: n ?? '',
    isView: t === 'VIEW',
  }));
}

/** The two describing procedures report a type in the same fields, one of them with a prefix. */
function typingOf(fields: Fields, prefix = '', codePage?: number): Omit<DescribedColumn, 'name'> {
  const field = (name: string): string => fields[prefix + name] ?? '';
  const isClr = field('system_type_id') === clrTypeId;
  return describeType({
    name: field(isClr ? 'user_type_name' : 'system_type_name').replace(/\(.*/, ''),
    isClr,
    maxLength: Number(field('max_length')),
    precision: Number(field('precision')),
    scale: Number(field('scale')),
    codePage,
  });
}

async function describeResults(connection: Connection, sql: string, declarations = ''): Promise<DescribedColumn[]> {
  const parameters = declarations ? textLiteral(declarations) : 'NULL';
  const results = await query(connection, `EXEC sp_describe_first_result_set ${textLiteral(sql)}, ${parameters}, 0`);
  if (results.length === 0) throw returnsNoRows();
  const collations = [...new Set(results.flatMap(({ collation_name }) => collation_name ?? []))];
  const lookups = collations.map(
    (name) => `CAST(COLLATIONPROPERTY(${textLiteral(name)}, 'CodePage') AS int) AS ${quote.name(name)}`,
  );
  const [codePages] = lookups.length > 0 ? await query(connection, `SELECT ${lookups.join(', ')}`) : [];
  return results.map((fields) => ({
    name: fields.name ?? '',
    ...typingOf(fields, '', Number(codePages?.[fields.collation_name ?? ''])),
  }));
}

/** Each column's traits, with "true" for those that it has. */
export async function catalogOf(connection: Connection, table: TableName): Promise<(Fields & { name: string })[]> {
  const columns = await query(
    connection,
    `SELECT c.name, c.collation_name, c.is_nullable, c.is_identity, c.is_computed, c.generated_always_type,
       OBJECT_DEFINITION(c.default_object_id) AS default_sql, k.column_id AS key_column
     FROM sys.columns AS c
     LEFT JOIN sys.indexes AS i ON i.object_id = c.object_id AND i.is_primary_key = 1
     LEFT JOIN sys.index_columns AS k ON k.object_id = c.object_id AND k.index_id = i.index_id AND k.column_id = c.column_id
     WHERE c.object_id = ${objectIdOf(table)}`,
  );
  return columns.map((fields) => ({ ...fields, name: fields.name ?? '' }));
}

async function describeTable(connection: Connection, table: TableName): Promise<DescribedColumn[]> {
  const [found] = await query(connection, `SELECT ${objectIdOf(table)} AS id`);
  if (!found?.id) throw missingTable(table);
  const catalog = await catalogOf(connection, table);
  return (await describeResults(connection, `SELECT * FROM ${quote.table(table)}`)).map((column) => {
    const traits = findByName(catalog, column.name);
    return {
      ...column,
      ...(traits?.is_nullable === 'false' && { notNull: true }),
      ...(traits?.key_column && { primaryKey: true }),
      ...(traits?.is_identity === 'true' && { identity: true }),
      ...((traits?.is_computed === 'true' || Number(traits?.generated_always_type) > 0) && { computed: true }),
      ...(traits?.default_sql && { default: traits.default_sql }),
    };
  });
}

async function describeQuery(
  connection: Connection,
  sql: string,
  types: readonly DataType[],
): Promise<DescribedColumn[]> {
  try {
    return await describeResults(connection, withVariables(sql), declarationsOf(types));
  } catch (error) {
    const standIn = standInFor(sql, types);
    if (standIn === sql) throw error;
    return describeResults(connection, standIn).catch(() => Promise.reject(error));
  }
}

/** The server's numbers for "I cannot work out a parameter's type", as against a fault in the statement. */
const isUndeducible = (error: unknown): boolean => /^115(0[2-9]|[12]\d)$/.test(String(Object(error).number));

async function describeMarkers(connection: Connection, sql: string): Promise<DescribedColumn[]> {
  const deduction = `EXEC sp_describe_undeclared_parameters ${textLiteral(withVariables(sql))}`;
  const deduced = await query(connection, deduction).catch((error) =>
    isUndeducible(error) ? [] : Promise.reject(error),
  );
  return Array.from({ length: countMarkers(sql, sqlserver) }, (_, index) => {
    const fields = deduced.find(({ name }) => name === markerVariable(index));
    const typing = fields ? typingOf(fields, 'suggested_') : { type: unboundedText, typeIsAssumed: true };
    return { name: markerName(index), ...typing };
  });
}

export function describe(connection: Connection, subject: DatabaseSubject): Promise<DescribedColumn[]> {
  if (subject.kind === 'table') return describeTable(connection, subject.table);
  if (subject.kind === 'statement') return describeMarkers(connection, subject.sql);
  return describeQuery(connection, subject.sql, subject.parameterTypes);
}
