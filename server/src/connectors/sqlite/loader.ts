import { setImmediate } from 'node:timers/promises';
import type { Database, Statement } from 'libsql';
import type { Row } from '../../rows/row-stream.ts';
import type { Load, Loader } from '../driver.ts';
import { doubleQuoted as quote } from '../sql.ts';
import { isPlainInsert, statementsFromStage } from '../stage.ts';
import { type Stored, writerFor } from './values.ts';

const stage = 'temp.millrace_stage';

/** A call into SQLite costs more than a row does, so one INSERT carries about this many values. */
const valuesPerInsert = 600;

export function prepareLoad(database: Database, load: Load): Loader {
  const { table, columns } = load;
  const isStaged = !isPlainInsert(load);
  const names = columns.map(({ name }, index) => (isStaged ? `c${index}` : quote.name(name)));
  if (isStaged) {
    // The stage takes its affinities from the table, so that keys compare alike in both.
    const copies = columns.map(({ name }, index) => `${quote.name(name)} AS c${index}`);
    database.exec(`CREATE TABLE ${stage} AS SELECT ${copies.join(', ')} FROM ${quote.table(table)} LIMIT 0`);
  }
  const moves = statementsFromStage(load, { name: `(SELECT rowid AS n, * FROM ${stage})`, quote });
  if (!load.checkConstraints) database.exec('PRAGMA ignore_check_constraints = ON');

  const writers = columns.map(writerFor);
  const rowsPerInsert = Math.ceil(valuesPerInsert / columns.length);
  const inserts = new Map<number, Statement>();

  function insert(rows: readonly Row[]): void {
    let statement = inserts.get(rows.length);
    if (!statement) {
      const markers = rows.map(() => `(${names.map(() => '?').join()})`).join();
      statement = database.prepare(
        `INSERT INTO ${isStaged ? stage : quote.table(table)} (${names.join()}) VALUES ${markers}`,
      );
      inserts.set(rows.length, statement);
    }
    const values: Stored[] = [];
    for (const row of rows) for (const [index, write] of writers.entries()) values.push(write(row[index] ?? null));
    statement.run(values);
  }

  return {
    async store(rows) {
      for (let at = 0; at < rows.length; at += rowsPerInsert) insert(rows.slice(at, at + rowsPerInsert));
      if (isStaged) database.exec([...moves, `DELETE FROM ${stage}`].join(';'));
      await setImmediate();
    },
    async finish() {
      database.exec(`PRAGMA ignore_check_constraints = OFF; DROP TABLE IF EXISTS ${stage}`);
    },
  };
}
