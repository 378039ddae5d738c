import { pipeline } from 'node:stream/promises';
import { familyOf } from '@millrace/shared/types';
import type { Client } from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { type Row, type RowStream, rowStreamOf } from '../../rows/row-stream.ts';
import type { Load, LoadColumn, Loader } from '../driver.ts';
import { doubleQuoted as quote } from '../sql.ts';
import { isPlainInsert, statementsFromStage } from '../stage.ts';
import { inputText } from './types.ts';

const stage = 'pg_temp.millrace_stage';

/** Text is read into money by the server's locale, where a point can be a thousands separator. */
const isMoney = ({ nativeType }: LoadColumn): boolean => nativeType === 'money';

/** COPY cannot write to a view or under row-level security, and it passes over rules. */
async function acceptsCopy(client: Client, table: string): Promise<boolean> {
  const sql = 'SELECT FROM pg_class WHERE oid = $1::regclass AND NOT relhasrules AND NOT row_security_active(oid)';
  return (await client.query(sql, [table])).rowCount === 1;
}

/** Moves a sequence past the values that were kept, as SQL Server does, so that the next generated one is free. */
async function advanceSequence(client: Client, table: string, { name }: LoadColumn): Promise<void> {
  const { rows } = await client.query<{ sequence: string }>(
    `SELECT sequence FROM pg_get_serial_sequence($1, $2) AS sequence JOIN pg_sequence ON seqrelid = sequence::regclass
     WHERE seqincrement > 0 AND has_table_privilege($1, 'SELECT')
       AND has_sequence_privilege(sequence, 'UPDATE') AND has_sequence_privilege(sequence, 'SELECT')`,
    [table, name],
  );
  for (const { sequence } of rows) {
    const highest = `(SELECT max(${quote.name(name)})::bigint FROM ${table}) AS kept (highest)`;
    await client.query(`SELECT setval($1, highest) FROM ${highest}, ${sequence} WHERE highest >= last_value`, [
      sequence,
    ]);
  }
}

export async function prepareLoad(client: Client, load: Load): Promise<Loader> {
  const { columns } = load;
  const table = quote.table(load.table);
  if (load.tableLock) await client.query(`LOCK TABLE ${table} IN EXCLUSIVE MODE`);
  const isStaged = !isPlainInsert(load) || columns.some(isMoney) || !(await acceptsCopy(client, table));
  if (isStaged) {
    const definitions = columns.map((column, index) => `c${index} ${isMoney(column) ? 'numeric' : column.nativeType}`);
    await client.query(`CREATE TABLE ${stage} (n bigserial, ${definitions.join(', ')})`);
  }
  const moves = statementsFromStage(load, {
    name: stage,
    quote,
    convert: (staged, column) => (isMoney(column) ? `${staged}::money` : staged),
    insertClause: ' OVERRIDING SYSTEM VALUE',
  });

  const names = columns.map(({ name }, index) => (isStaged ? `c${index}` : quote.name(name)));
  const copySql = `COPY ${isStaged ? stage : table} (${names.join(', ')}) FROM STDIN (FORMAT csv)`;
  function copy(rows: RowStream): Promise<void> {
    // The stream can report a second error after the first has ended the pipeline.
    return pipeline(
      rows.csv(),
      client.query(copyFrom(copySql)).on('error', () => {}),
    );
  }

  const hasBytes = columns.some(({ type }) => familyOf(type) === 'binary');
  const withInputText = (row: Row): Row => columns.map(({ type }, index) => inputText(row[index] ?? null, type));
  // A lone, unquoted `\.` would end the COPY early, and only our own encoder is known to quote it.
  const takesAnyCsv = !isStaged && !hasBytes && columns.length > 1;

  return {
    async store(rows) {
      await copy(rowStreamOf(hasBytes ? rows.map(withInputText) : rows));
      if (isStaged) await client.query([`ANALYZE ${stage} (n)`, ...moves, `TRUNCATE ${stage}`].join(';'));
    },
    storeAll: takesAnyCsv ? copy : undefined,
    async finish() {
      if (isStaged) await client.query(`DROP TABLE ${stage}`);
      for (const column of columns)
        if (column.identity && column.isStored) await advanceSequence(client, table, column);
    },
  };
}
