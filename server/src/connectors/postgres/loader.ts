import { randomBytes } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { familyOf } from '@millrace/shared/types';
import type { Client } from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { type Row, type RowStream, rowStreamOf } from '../../rows/row-stream.ts';
import type { Load, LoadColumn, Loader } from '../driver.ts';
import { defaultsSql, emptyAndCheck, isPlainInsert, moveFromStage, type Stage, skippedRow } from '../moves.ts';
import { doubleQuoted as quote } from '../sql.ts';
import { prepareExactnessCheck } from './exactness.ts';
import { countStored, skippingOf } from './skipping.ts';
import { inputText } from './types.ts';

/** A transaction that has used a temporary table cannot be prepared. No other session ever sees this ordinary one. */
const stageBeside = ({ table: { schema } }: Load): string =>
  quote.table({ schema, name: `millrace_stage_${randomBytes(8).toString('hex')}` });

/** Text is read into money by the server's locale, where a point can be a thousands separator. */
const isMoney = ({ nativeType }: LoadColumn): boolean => nativeType === 'money';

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

export async function prepareLoad(client: Client, load: Load, willBePrepared: boolean): Promise<Loader> {
  const { columns } = load;
  const stage = willBePrepared ? stageBeside(load) : 'pg_temp.millrace_stage';
  const table = quote.table(load.table);
  if (load.tableLock) await client.query(`LOCK TABLE ${table} IN EXCLUSIVE MODE`);
  const updates = columns.some(({ isKey }) => isKey);
  const skipping = await skippingOf(client, table, updates);
  const exactness = await prepareExactnessCheck(client, columns);
  const isStaged = !isPlainInsert(load) || columns.some(isMoney) || skipping.isRewritten;
  if (isStaged) {
    const definitions = columns.map((column, index) => `c${index} ${isMoney(column) ? 'numeric' : column.nativeType}`);
    await client.query(`CREATE TABLE ${stage} (n bigserial, ${definitions.join(', ')})`);
  }
  const staging: Stage = {
    name: stage,
    convert: (staged, column) => (isMoney(column) ? `${staged}::money` : staged),
    clauses: { insert: 'OVERRIDING SYSTEM VALUE' },
    maySkip: skipping.maySkip,
    write: (sql) => countStored(client, skipping, async () => (await client.query(sql)).rowCount ?? 0),
    count: async (sql) => Number((await client.query<{ count: string }>(sql)).rows[0]?.count),
  };

  const names = columns.map(({ name }, index) => (isStaged ? `c${index}` : quote.name(name)));
  const copySql = `COPY ${isStaged ? stage : table} (${names.join(', ')}) FROM STDIN (FORMAT csv)`;
  async function copy(rows: RowStream): Promise<number> {
    // The stream can report a second error after the first has ended the pipeline.
    const stream = client.query(copyFrom(copySql)).on('error', () => {});
    await pipeline(rows.csv(), stream);
    return stream.rowCount;
  }

  const hasBytes = columns.some(({ type }) => familyOf(type) === 'binary');
  const withInputText = (row: Row): Row => columns.map(({ type }, index) => inputText(row[index] ?? null, type));
  const needsRows = isStaged || hasBytes || skipping.maySkip || exactness.check;
  // A lone, unquoted `\.` would end the COPY early, and only our own encoder is known to quote it.
  const takesAnyCsv = !needsRows && columns.length > 1;

  /** Says whether the table kept every row. */
  async function write(rows: readonly Row[]): Promise<boolean> {
    const stream = rowStreamOf(hasBytes ? rows.map(withInputText) : rows);
    if (!isStaged) return (await countStored(client, skipping, () => copy(stream))) >= rows.length;
    await copy(stream);
    await client.query([...defaultsSql(load, stage), `ANALYZE ${stage} (n)`].join(';'));
    const keptAll = await moveFromStage(load, staging);
    await client.query(`TRUNCATE ${stage}`);
    return keptAll;
  }

  return {
    async store(rows) {
      await exactness.check?.(rows);
      if (!(await write(rows))) throw skippedRow('a trigger, a rule or a row-level policy');
    },
    storeAll: takesAnyCsv ? async (rows) => void (await copy(rows)) : undefined,
    empty: skipping.maySkipDeletes ? () => emptyAndCheck(load, staging) : undefined,
    async finish() {
      if (isStaged) await client.query(`DROP TABLE ${stage}`);
      await exactness.finish();
      for (const column of columns)
        if (column.identity && column.isStored) await advanceSequence(client, table, column);
    },
  };
}
