import { join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { onDatabases, onEveryDatabase } from '../connectors/targets.ts';
import { DatabasePackage, idsIn, valueIn } from './package.ts';

function retaining(target) {
  const pack = new DatabasePackage(target);
  pack.plain = pack.db;
  pack.db = pack.retained();
  return pack;
}

onEveryDatabase((target) => {
  test('data flows write and read a temporary table that an earlier task made', async () => {
    const table = await target.table('id int');
    const name = target.kind === 'sqlserver' ? '#staged' : 'staged';
    const pack = retaining(target);
    pack.edit.updatePackage({ delayValidation: true });
    pack.sql('Make', `CREATE ${target.kind === 'sqlserver' ? '' : 'TEMP'} TABLE ${name} (id int)`);
    (await pack.load('Stage', [1, 2], table)).setComponentProperty('table', { name });
    pack.step('dataFlow', 'Move');
    const source = await pack.discover(pack.add('databaseSource', { connection: pack.db, table: table.table }));
    await pack.into(source, table.table);
    source.setComponentProperty('table', { name });
    expect((await pack.start()).error).toBeUndefined();
    expect(await idsIn(target, table)).toEqual([1, 2]);
  });

  test('a data flow that does not find its table is told of Delay validation', async () => {
    const pack = retaining(target);
    (await pack.load('Stage', [1], await target.table('id int'))).setComponentProperty('table', { name: 'staged' });
    expect((await pack.start()).error.message).toContain('set Delay validation');
  });

  async function byHand(ending) {
    const table = await target.table('id int PRIMARY KEY');
    const pack = retaining(target);
    pack.sql('Begin', 'BEGIN TRANSACTION');
    pack.sql('Insert', `INSERT INTO ${table.sql} VALUES (1)`);
    await pack.load('Copy', [2, 3], table, { commitSize: 1 });
    pack.count('Seen', `SELECT count(*) FROM ${table.sql}`);
    if (ending) pack.sql('End', ending);
    const run = await pack.start();
    expect(valueIn(run, 'Seen')).toBe('3');
    return { ...run, ids: await idsIn(target, table), name: table.table.name };
  }

  test('a COMMIT in a later task saves the work of all before it', async () => {
    const { status, ids, saved, name } = await byHand('COMMIT');
    expect([status, ids, saved]).toEqual(['succeeded', [1, 2, 3], [`the work of Insert and ${name} in Retained`]]);
  });

  test('a ROLLBACK in a later task saves nothing', async () => {
    expect(await byHand('ROLLBACK')).toMatchObject({ status: 'succeeded', ids: [], saved: [], inDoubt: [] });
  });

  test('a transaction that is left open is rolled back, and fails the run', async () => {
    const error = { message: expect.stringContaining('still open on Retained') };
    expect(await byHand(undefined)).toMatchObject({ status: 'failed', error, ids: [], saved: [], inDoubt: [] });
  });

  test('a data flow that fails in such a transaction leaves none of its rows', async () => {
    const table = await target.table('id int PRIMARY KEY');
    const pack = retaining(target);
    pack.edit.updatePackage({ maxErrors: 0 });
    pack.sql('Begin', `BEGIN TRANSACTION; INSERT INTO ${table.sql} VALUES (3)`);
    await pack.load('Copy', [1, 2, 3], table);
    pack.link(pack.id, pack.sql('Commit', 'COMMIT', { beside: true }), { outcome: 'failure' });
    expect((await pack.start()).states).toMatchObject({ Copy: 'failed', Commit: 'succeeded' });
    expect(await idsIn(target, table)).toEqual([3]);
  });

  test('a resumed run repeats what was rolled back, and not what was committed', async () => {
    const [table, gate] = [await target.table('id int'), await target.table('id int PRIMARY KEY')];
    await target.execute(`INSERT INTO ${gate.sql} VALUES (1)`);
    const pack = retaining(target);
    for (const id of [1, 2]) {
      pack.sql(`Begin ${id}`, 'BEGIN TRANSACTION');
      pack.sql(`Insert ${id}`, `INSERT INTO ${table.sql} VALUES (${id})`);
      if (id === 2) pack.sql('Gate', `INSERT INTO ${gate.sql} VALUES (1)`);
      pack.sql(`Commit ${id}`, 'COMMIT');
    }
    expect([(await pack.start()).status, await idsIn(target, table)]).toEqual(['failed', [1]]);
    await target.execute(`DELETE FROM ${gate.sql}`);
    expect([(await pack.start({ resume: {} })).error, await idsIn(target, table)]).toEqual([undefined, [1, 2]]);
  });

  test('a task on another connection that meets its locks fails with the cause', async () => {
    const table = await target.table('id int PRIMARY KEY');
    const pack = retaining(target);
    pack.sql('Begin', `BEGIN TRANSACTION; INSERT INTO ${table.sql} VALUES (1)`);
    pack.sql('Outside', `INSERT INTO ${table.sql} VALUES (1)`, { connection: pack.plain });
    expect((await pack.start()).error.message).toContain('the transaction that is open on Retained has locked');
  });
});

onDatabases(['postgres', 'sqlserver'], (target) => {
  test('SQL that commits and begins again saves the first part only', async () => {
    const table = await target.table('id int');
    const pack = retaining(target);
    pack.sql('First', `BEGIN TRANSACTION; INSERT INTO ${table.sql} VALUES (1)`);
    if (target.kind === 'sqlserver') pack.sql('Not yet', 'IF 1 = 0 BEGIN COMMIT; BEGIN TRANSACTION END');
    pack.sql('Second', `INSERT INTO ${table.sql} VALUES (2)`);
    pack.sql('Next', 'COMMIT; BEGIN TRANSACTION');
    pack.sql('Third', `INSERT INTO ${table.sql} VALUES (3)`);
    pack.sql('Undo', 'ROLLBACK');
    expect(await pack.start()).toMatchObject({
      status: 'succeeded',
      saved: ['the work of First and the work of Second'],
    });
    expect(await idsIn(target, table)).toEqual([1, 2]);
  });
});

onDatabases(['postgres'], (target) => {
  async function failingThenCommitting(sql) {
    const table = await target.table('id int');
    const pack = retaining(target);
    pack.edit.updatePackage({ maxErrors: 0 });
    pack.sql('Begin', `BEGIN; INSERT INTO ${table.sql} VALUES (1)`);
    const failing = pack.sql('Fail', sql);
    const more = pack.sql('More', `INSERT INTO ${table.sql} VALUES (2)`, { beside: true });
    pack.link(failing, more, { outcome: 'completion' });
    pack.link(more, pack.sql('Commit', 'COMMIT', { beside: true }), { outcome: 'completion' });
    expect(await pack.start()).toMatchObject({ saved: [], states: { More: 'failed', Commit: 'failed' } });
    expect(await idsIn(target, table)).toEqual([]);
  }

  test('a COMMIT that the database turns into a rollback fails', () => failingThenCommitting('DELETE FROM nowhere'));

  test('nothing commits by itself after the session is lost', () =>
    failingThenCommitting('SELECT pg_terminate_backend(pg_backend_pid())'));
});

onDatabases(['sqlite'], (target) => {
  test("what is tried again after meeting another program's lock is really saved", async () => {
    const table = await target.table('id int');
    const pack = retaining(target);
    pack.sql('Impatience', 'PRAGMA busy_timeout = 0');
    const insert = pack.sql('Insert', `INSERT INTO ${table.sql} VALUES (1)`, {
      settings: { retry: { times: 1, seconds: 0 } },
    });
    const other = new Database(join(target.folder, 'test.db'));
    function hear({ kind, at }) {
      if (at[0] === insert && kind === 'started') other.exec('BEGIN IMMEDIATE');
      if (at[0] === insert && kind === 'undone') other.exec('ROLLBACK');
    }
    expect([(await pack.start({ hear })).error, await idsIn(target, table)]).toEqual([undefined, [1]]);
  });
});
