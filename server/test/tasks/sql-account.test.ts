import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { onDatabases, onEveryDatabase } from '../connectors/targets.ts';
import { RunnablePackage } from './package.ts';

const inDoubt = { status: 'failed', saved: [], inDoubt: ['the work of SQL'] };

function run(target, sql) {
  const pack = new RunnablePackage();
  pack.task('executeSql', 'SQL', { connection: pack.connect(target), sql });
  return pack.start();
}

onEveryDatabase((target) => {
  test('SQL that fails after a commit is not recorded as having saved nothing', async () => {
    const { name } = (await target.table('id int')).table;
    const sql = `BEGIN TRANSACTION; INSERT INTO ${name} VALUES (1); COMMIT; INSERT INTO nowhere VALUES (1)`;
    expect(await run(target, sql)).toMatchObject(inDoubt);
  });

  test('SQL that fails in its second batch is not recorded as saved', async () => {
    const { name } = (await target.table('id int')).table;
    expect(await run(target, `INSERT INTO "${name}" VALUES (1)\nGO\nSELECT * FROM nowhere`)).toMatchObject(inDoubt);
  });

  test('SQL that cannot have saved anything leaves no doubt', async () => {
    const { sql: table } = await target.table('id int');
    const guard = target.kind === 'sqlserver' ? 'SET XACT_ABORT ON;' : '';
    for (const sql of [
      'DELETE FROM nowhere; -- a; b',
      'SELECT 1\nGO\nSELECT * FROM nowhere',
      `BEGIN TRANSACTION; INSERT INTO ${table} VALUES (1)`,
      `${guard} BEGIN TRANSACTION; INSERT INTO ${table} VALUES (1); DELETE FROM nowhere; COMMIT`,
    ])
      expect(await run(target, sql), sql).toMatchObject({ status: 'failed', saved: [], inDoubt: [] });
    expect(await target.rows({ sql: table })).toEqual([]);
  });

  test('a plain query saves nothing', async () => {
    const { sql: table } = await target.table('id int');
    expect(await run(target, `SELECT count(*) FROM ${table}`)).toMatchObject({ status: 'succeeded', saved: [] });
  });
});

onDatabases(['sqlserver'], (target) => {
  test('a BEGIN that opens a block is not taken for a transaction', async () => {
    const { sql: table } = await target.table('id int');
    expect(await run(target, `BEGIN; INSERT INTO ${table} VALUES (1); SELECT 1 / 0; END;`)).toMatchObject(inDoubt);
  });

  test("a statement may have been saved in spite of its trigger's RAISERROR", async () => {
    const { sql: table, table: named } = await target.table('id int');
    await target.execute(`CREATE TRIGGER on_${named.name} ON ${table} AFTER INSERT AS RAISERROR('Odd', 16, 1)`);
    expect(await run(target, `INSERT INTO ${table} VALUES (1)`)).toMatchObject(inDoubt);
  });
});

onDatabases(['postgres'], (target) => {
  test('an output parameter with no CALL is refused before its SQL saves anything', async () => {
    const table = await target.table('id int');
    const pack = new RunnablePackage();
    pack.variable('Id');
    pack.task('executeSql', 'SQL', {
      connection: pack.connect(target),
      sql: `INSERT INTO ${table.sql} VALUES (1) RETURNING ?`,
      parameters: [{ variable: 'User::Id', direction: 'output' }],
    });
    expect([(await pack.start()).error.message, await target.rows(table)]).toEqual([
      expect.stringContaining('CALL'),
      [],
    ]);
  });

  test('a query that writes, through a function or a view, counts as saved', async () => {
    await target.execute(`CREATE SEQUENCE tickets; CREATE VIEW ticket AS SELECT nextval('tickets')`);
    for (const sql of [`SELECT nextval('tickets')`, 'SELECT * FROM ticket'])
      expect(await run(target, sql), sql).toMatchObject({ status: 'succeeded', saved: ['the work of SQL'] });
    expect(await target.query('SELECT last_value FROM tickets')).toEqual([['2']]);
  });
});

onDatabases(['sqlite'], (target) => {
  test('a statement that keeps some rows as it fails is in doubt', async () => {
    const { sql: table } = await target.table('id int UNIQUE');
    expect(await run(target, `INSERT OR FAIL INTO ${table} VALUES (1), (1)`)).toMatchObject(inDoubt);
  });
});

onDatabases(['postgres', 'sqlite'], (target) => {
  test('SQL that fails on every turn of a loop is in doubt once', async () => {
    const pack = new RunnablePackage();
    pack.variable('i', dt('DT_I4'), '0');
    const parent = pack.task('forLoop', 'Loop', { condition: '@i < 3', step: '@i = @i + 1' });
    pack.edit.updateTask(parent, { maxErrors: 0 });
    const sql = `INSERT INTO ${(await target.table('id int')).sql} VALUES (1)\nGO\nSELECT * FROM nowhere`;
    pack.task('executeSql', 'SQL', { parent, connection: pack.connect(target), sql });
    expect(await pack.start()).toMatchObject(inDoubt);
  });
});
