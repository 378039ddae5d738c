import { countMarkers, findByName, maskSql, sqlserver } from '@millrace/shared/connections';
import type { DescribedColumn, TableName } from '@millrace/shared/metadata';
import { type DataType, unboundedText, type Value } from '@millrace/shared/types';
import type { Connection } from 'tedious';
import { markerName, missingTable, returnsNoRows } from '../columns.ts';
import type { DatabaseSubject, ListedTable } from '../connector.ts';
import type { Typing } from '../typing.ts';
import { announcedColumnsOf } from './announced.ts';
import { declarationsOf, markerVariable, quote, standInFor, textLiteral, withVariables } from './sql-text.ts';
import { describeType } from './types.ts';
import { query } from './wire.ts';

type Fields = Record<string, Value | undefined>;

const clrTypeId = '240';

const isTemporary = ({ name }: TableName): boolean => name.startsWith('#');

/** The schema whose catalog views know the table. */
const catalogFor = (table: TableName): string => (isTemporary(table) ? 'tempdb.sys' : 'sys');

export async function objectIdOf(connection: Connection, table: TableName): Promise<string> {
  const name = isTemporary(table) ? `tempdb..${quote.name(table.name)}` : quote.table(table);
  const [found] = await query(connection, `SELECT OBJECT_ID(${textLiteral(name)}) AS id`);
  if (!found?.id) throw missingTable(table);
  return found.id;
}

export const actingKeysSql = `SELECT OBJECT_SCHEMA_NAME(fk.parent_object_id), OBJECT_NAME(fk.parent_object_id), c.name
  FROM sys.foreign_keys AS fk
  JOIN sys.foreign_key_columns AS part ON part.constraint_object_id = fk.object_id AND part.constraint_column_id = 1
  JOIN sys.columns AS c ON c.object_id = part.parent_object_id AND c.column_id = part.parent_column_id
  WHERE fk.referenced_object_id = OBJECT_ID(?) AND fk.parent_object_id <> fk.referenced_object_id
    AND fk.is_disabled = 0 AND fk.delete_referential_action <> 0`;

export async function listTables(connection: Connection): Promise<ListedTable[]> {
  const sql = 'SELECT TABLE_SCHEMA AS s, TABLE_NAME AS n, TABLE_TYPE AS t FROM INFORMATION_SCHEMA.TABLES ORDER BY 1, 2';
  return (await query(connection, sql)).map(({ s, n, t }) => ({
    schema: s ?? '',
    name: n ?? '',
    isView: t === 'VIEW',
  }));
}

/** The two describing procedures report a type in the same fields, one of them with a prefix. */
function typingOf(fields: Fields, prefix = '', codePage?: number): Typing {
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

/** Stands for a default's SQL, which only a login with VIEW DEFINITION may see. */
export const hiddenDefault = 'DEFAULT';

export async function isMemoryOptimized(connection: Connection, table: TableName): Promise<boolean> {
  if (isTemporary(table)) return false;
  const id = await objectIdOf(connection, table);
  const sql = `SELECT 1 AS found FROM sys.tables WHERE object_id = ${id} AND is_memory_optimized = 1`;
  return (await query(connection, sql)).length > 0;
}

/** The table's rows in `sys.columns`. */
export async function catalogOf(connection: Connection, table: TableName): Promise<(Fields & { name: string })[]> {
  // The function would look in the current database, where the id means something else.
  const definition = isTemporary(table) ? 'CAST(NULL AS nvarchar(10))' : 'OBJECT_DEFINITION(default_object_id)';
  const columns = await query(
    connection,
    `SELECT column_id, name, collation_name, is_nullable, is_identity, is_computed, generated_always_type,
       CASE WHEN default_object_id <> 0 THEN ISNULL(${definition}, '${hiddenDefault}') END AS default_sql
     FROM ${catalogFor(table)}.columns WHERE object_id = ${await objectIdOf(connection, table)}`,
  );
  return columns.map((fields) => ({ ...fields, name: fields.name ?? '' }));
}

async function primaryKeyIds(connection: Connection, table: TableName): Promise<Fields[string][]> {
  const id = await objectIdOf(connection, table);
  const [key] = await query(
    connection,
    `SELECT index_id FROM ${catalogFor(table)}.indexes WHERE object_id = ${id} AND is_primary_key = 1`,
  );
  if (!key) return [];
  const sql = `SELECT column_id FROM ${catalogFor(table)}.index_columns WHERE object_id = ${id} AND index_id = ${key.index_id}`;
  return (await query(connection, sql)).map(({ column_id }) => column_id);
}

/** Names and types only. */
export async function columnsOf(connection: Connection, table: TableName): Promise<DescribedColumn[]> {
  await objectIdOf(connection, table);
  return (isTemporary(table) ? announcedColumnsOf : describeResults)(connection, `SELECT * FROM ${quote.table(table)}`);
}

async function describeTable(connection: Connection, table: TableName): Promise<DescribedColumn[]> {
  const catalog = await catalogOf(connection, table);
  const keyIds = await primaryKeyIds(connection, table);
  return (await columnsOf(connection, table)).map((column) => {
    const traits = findByName(catalog, column.name);
    return {
      ...column,
      ...(traits?.is_nullable === 'false' && { notNull: true }),
      ...(keyIds.includes(traits?.column_id) && { primaryKey: true }),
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
    // Only a lone query is sure to be described without being run.
    const code = maskSql(sql, sqlserver).replace(/[\s;]+$/, '');
    const isQuery =
      /^\s*(select|with)\b[^;]*$/i.test(code) && !/\b(into|insert|update|delete|merge|exec\w*|drop)\b/i.test(code);
    if (isQuery && sql.includes('#')) return announcedColumnsOf(connection, standIn).catch(() => Promise.reject(error));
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
