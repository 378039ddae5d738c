import { postgres, sqlite, sqlserver } from '@millrace/shared/connections';
import { formatTableName, type TableName } from '@millrace/shared/metadata';
import { unboundedText } from '@millrace/shared/types';
import type { Row } from '../rows/row-stream.ts';
import { UserError } from '../user-error.ts';
import type { BatchParameter } from './connector.ts';
import type { Driver } from './driver.ts';

/**
 * By kind of database: the schema, table and first column of each foreign key with an ON DELETE action, from another
 * table to the one whose quoted name is the parameter.
 */
const actingKeysSql: Readonly<Record<string, string>> = {
  [sqlite.kind]: `SELECT NULL, child.name, fk."from"
    FROM sqlite_schema AS child, pragma_foreign_key_list(child.name) AS fk
    WHERE child.type = 'table' AND fk.seq = 0 AND fk.on_delete NOT IN ('NO ACTION', 'RESTRICT')
      AND child.name <> fk."table" COLLATE NOCASE
      AND ? COLLATE NOCASE IN (printf('"%w"', fk."table"), printf('"main"."%w"', fk."table"))`,
  [postgres.kind]: `SELECT nspname, relname, attname FROM pg_constraint
    JOIN pg_class ON pg_class.oid = conrelid JOIN pg_namespace ON pg_namespace.oid = relnamespace
    JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
    WHERE confrelid = to_regclass(?) AND conrelid <> confrelid AND conparentid = 0 AND confdeltype IN ('c', 'n', 'd')`,
  [sqlserver.kind]: `SELECT OBJECT_SCHEMA_NAME(fk.parent_object_id), OBJECT_NAME(fk.parent_object_id), c.name
    FROM sys.foreign_keys AS fk
    JOIN sys.foreign_key_columns AS part ON part.constraint_object_id = fk.object_id AND part.constraint_column_id = 1
    JOIN sys.columns AS c ON c.object_id = part.parent_object_id AND c.column_id = part.parent_column_id
    WHERE fk.referenced_object_id = OBJECT_ID(?) AND fk.parent_object_id <> fk.referenced_object_id
      AND fk.is_disabled = 0 AND fk.delete_referential_action <> 0`,
};

/** A plain foreign key stops a table from being emptied. One that cascades would take another table's data with it. */
export async function refuseCascades(kind: string, driver: Driver, table: TableName): Promise<void> {
  const select = async (sql: string, parameters: BatchParameter[] = []): Promise<readonly Row[]> =>
    (await driver.runBatch({ sql, parameters, mostRows: Infinity })).result?.rows ?? [];
  const target: BatchParameter = { type: unboundedText, value: driver.quoteTable(table), direction: 'input' };
  for (const [schema, name, column] of await select(actingKeysSql[kind] as string, [target])) {
    const child = { schema: schema ?? undefined, name: name as string };
    const [from, key] = [child, { name: column as string }].map(driver.quoteTable);
    const found = await select(`SELECT 1 WHERE EXISTS (SELECT 1 FROM ${from} WHERE ${key} IS NOT NULL)`);
    if (found.length === 0) continue;
    throw new UserError(
      `Replacing ${formatTableName(table)} would delete or change rows of ${formatTableName(child)}, through the ON DELETE action of its foreign key ${column}. Upsert instead, or empty that table first.`,
    );
  }
}
