import { countMarkers, maskSql, sqlite } from '@millrace/shared/connections';
import type { DescribedColumn, TableName } from '@millrace/shared/metadata';
import { unboundedText } from '@millrace/shared/types';
import type { Database } from 'libsql';
import { markerName, missingTable, returnsNoRows } from '../columns.ts';
import type { DatabaseSubject, ListedTable } from '../connector.ts';
import { singleQuery, singleStatement } from './statements.ts';
import { describeType } from './types.ts';

interface ColumnInfo {
  readonly name: string;
  readonly type: string;
  readonly notnull: number;
  readonly dflt_value: string | null;
  readonly pk: number;
  /** 1 for a virtual table's hidden column; 2 and 3 for a generated one. */
  readonly hidden: number;
  /** A primary key that needs no index of its own is the rowid, which SQLite numbers itself. */
  readonly keyIsIndexed: number;
}

export const actingKeysSql = `SELECT NULL, child.name, fk."from"
  FROM sqlite_schema AS child, pragma_foreign_key_list(child.name) AS fk
  WHERE child.type = 'table' AND fk.seq = 0 AND fk.on_delete NOT IN ('NO ACTION', 'RESTRICT')
    AND child.name <> fk."table" COLLATE NOCASE
    AND ? COLLATE NOCASE IN (printf('"%w"', fk."table"), printf('"main"."%w"', fk."table"))`;

export function listTables(database: Database): ListedTable[] {
  const sql = `SELECT name, type FROM sqlite_schema
    WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name COLLATE NOCASE`;
  const tables = database.prepare(sql).all() as { name: string; type: string }[];
  return tables.map(({ name, type }) => ({ name, isView: type === 'view' }));
}

function describeTable(database: Database, table: TableName): DescribedColumn[] {
  const sql = `SELECT *, EXISTS (SELECT 1 FROM pragma_index_list(?1, ?2) WHERE origin = 'pk') AS keyIsIndexed
    FROM pragma_table_xinfo(?1, ?2) WHERE hidden <> 1 ORDER BY cid`;
  // As in SQL, a bare name finds a temporary table first.
  const schema = table.schema?.toLowerCase() || null;
  const isKnown = schema === null || schema === 'main' || schema === 'temp';
  const columns = isKnown ? (database.prepare(sql).all([table.name, schema]) as ColumnInfo[]) : [];
  if (columns.length === 0) throw missingTable(table);
  return columns.map(({ name, type, notnull, dflt_value, pk, hidden, keyIsIndexed }) => {
    const isRowid = pk > 0 && !keyIsIndexed;
    return {
      name,
      ...describeType(type),
      ...((notnull > 0 || isRowid) && { notNull: true }),
      ...(pk > 0 && { primaryKey: true }),
      ...(isRowid && { identity: true }),
      ...(hidden > 1 && { computed: true }),
      ...(dflt_value !== null && { default: dflt_value }),
    };
  });
}

export function describe(database: Database, subject: DatabaseSubject): DescribedColumn[] {
  if (subject.kind === 'table') return describeTable(database, subject.table);
  if (subject.kind === 'statement') {
    const statement = singleStatement(subject.sql);
    // Many pragmas take effect on being prepared, and some for the whole process.
    if (!/^\s*(explain\b.*)?pragma\b/is.test(maskSql(statement, sqlite))) database.prepare(statement);
    const length = countMarkers(subject.sql, sqlite);
    return Array.from({ length }, (_, index) => ({
      name: markerName(index),
      type: unboundedText,
      typeIsAssumed: true,
    }));
  }
  const columns = database.prepare(singleQuery(subject.sql)).columns();
  if (columns.length === 0) throw returnsNoRows();
  return columns.map(({ name, type }) => ({ name, ...describeType(type ?? '') }));
}
