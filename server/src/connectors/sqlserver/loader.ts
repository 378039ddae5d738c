import { findByName } from '@millrace/shared/connections';
import { familyOf, type Value } from '@millrace/shared/types';
import { type Connection, TYPES } from 'tedious';
import type { Row } from '../../rows/row-stream.ts';
import { type Load, type LoadColumn, type Loader, RowRefusal } from '../driver.ts';
import { catalogOf, objectIdOf } from './describe.ts';
import { quote } from './sql-text.ts';
import { createStageSql, moveStatements, stagedLength, stageName } from './stage.ts';
import { query, run } from './wire.ts';

/** Refuses what would break the bulk stream, or end the whole transaction on the server. */
function stagerFor(column: LoadColumn): (value: Value) => Value | Buffer {
  const { name, nativeType } = column;
  const [family, length] = [familyOf(column.type), stagedLength(column)];
  return (value) => {
    if (value === null) return null;
    if (family === 'float' && !Number.isFinite(Number(value))) {
      throw new RowRefusal(`SQL Server cannot store ${value} in the column ${name}.`, 'overflow', name);
    }
    const staged = family === 'binary' ? Buffer.from(value, 'hex') : value;
    if (staged.length > length)
      throw new RowRefusal(`The value is too long for ${name} ${nativeType}.`, 'truncation', name);
    return staged;
  };
}

function bulkLoadStage(connection: Connection, { columns }: Load, rows: readonly Row[]): Promise<void> {
  const stagers = columns.map(stagerFor);
  const staged = rows.map((row, place) => [place, ...stagers.map((stage, index) => stage(row[index] ?? null))]);
  return new Promise((resolve, reject) => {
    const bulk = connection.newBulkLoad(stageName, { keepNulls: true }, (error) => (error ? reject(error) : resolve()));
    bulk.addColumn('n', TYPES.Int, { nullable: false });
    for (const [index, column] of columns.entries()) {
      const type = familyOf(column.type) === 'binary' ? TYPES.VarBinary : TYPES.NVarChar;
      bulk.addColumn(`c${index}`, type, { length: stagedLength(column), nullable: true });
    }
    connection.execBulkLoad(bulk, staged);
  });
}

async function keyCollations(connection: Connection, { table, columns }: Load): Promise<Map<string, string>> {
  const catalog = columns.some(({ isKey }) => isKey) ? await catalogOf(connection, table) : [];
  return new Map(columns.map(({ name }) => [name, findByName(catalog, name)?.collation_name ?? 'DATABASE_DEFAULT']));
}

async function enabledConstraints(connection: Connection, { table }: Load): Promise<string> {
  const id = await objectIdOf(connection, table);
  const selects = ['sys.check_constraints', 'sys.foreign_keys'].map(
    (view) => `SELECT name FROM ${view} WHERE parent_object_id = ${id} AND is_disabled = 0`,
  );
  return (await query(connection, selects.join(' UNION ALL '))).map(({ name }) => quote.name(name ?? '')).join(', ');
}

/** Rows go by TDS bulk load into a temporary table of text, and the server converts them: no digit meets a double. */
export async function prepareLoad(connection: Connection, load: Load): Promise<Loader> {
  const table = quote.table(load.table);
  const moves = moveStatements(load, await keyCollations(connection, load));
  const arrangements = [{ setUp: createStageSql(load), putBack: `DROP TABLE ${stageName}` }];
  if (load.columns.some(({ identity, isStored }) => identity && isStored)) {
    arrangements.push({ setUp: `SET IDENTITY_INSERT ${table} ON`, putBack: `SET IDENTITY_INSERT ${table} OFF` });
  }
  const unchecked = load.checkConstraints ? '' : await enabledConstraints(connection, load);
  if (unchecked) {
    const alter = (check: string): string => `ALTER TABLE ${table} ${check} CONSTRAINT ${unchecked}`;
    arrangements.push({ setUp: alter('NOCHECK'), putBack: alter('CHECK') });
  }
  for (const { setUp } of arrangements) await run(connection, { sql: setUp });

  return {
    async store(rows) {
      await bulkLoadStage(connection, load, rows);
      // One at a time, since a batch would go on after a statement has failed.
      for (const sql of [...moves, `TRUNCATE TABLE ${stageName}`]) await run(connection, { sql });
    },
    async finish() {
      for (const { putBack } of arrangements) await run(connection, { sql: putBack });
    },
  };
}
