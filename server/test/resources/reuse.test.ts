import { copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onDatabases, onEveryDatabase } from '../connectors/targets.ts';
import { DatabasePackage, idsIn, valueIn } from './package.ts';

onEveryDatabase((target) => {
  test("a task sees neither an earlier one's temporary table nor its settings", async () => {
    const [make, set, read, usual] = {
      sqlite: ['CREATE TEMP TABLE kept (n int)', 'PRAGMA foreign_keys = OFF', 'SELECT * FROM pragma_foreign_keys', '1'],
      postgres: [
        'CREATE TEMP TABLE kept (n int)',
        `SET lock_timeout = 77; SET my.own = 1`,
        `SELECT current_setting('lock_timeout')::int + (current_setting('my.own', true) IS NOT NULL)::int`,
        '0',
      ],
      sqlserver: ['CREATE TABLE #kept (n int)', 'SET DATEFIRST 3', 'SELECT @@DATEFIRST', '7'],
    }[target.kind];
    const pack = new DatabasePackage(target);
    pack.sql('Make', make);
    pack.sql('Make again', make);
    pack.sql('Set', set);
    pack.count('Setting', read);
    const run = await pack.start();
    expect([run.error, valueIn(run, 'Setting')]).toEqual([undefined, usual]);
  });
});

onDatabases(['postgres'], (target) => {
  test('tasks use one session in turn, but never one that has died', async () => {
    const pack = new DatabasePackage(target);
    pack.count('First', 'SELECT pg_backend_pid()');
    pack.count('Second', 'SELECT pg_backend_pid()');
    pack.sql('End it', 'SELECT pg_terminate_backend(?, 5000)', {
      connection: pack.another('Admin', { settings: { ...target.connection.settings, database: 'template1' } }),
      parameters: [{ variable: 'User::First', direction: 'input' }],
    });
    pack.count('Third', 'SELECT pg_backend_pid()');
    const run = await pack.start();
    expect([run.error, valueIn(run, 'Second')]).toEqual([undefined, valueIn(run, 'First')]);
    expect(valueIn(run, 'Third')).not.toBe(valueIn(run, 'First'));
  });

  test('a setting that was defined in a transaction is unknown to the next task', async () => {
    const pack = new DatabasePackage(target);
    pack.sql('Set', 'SET my.own = 1', { settings: { transaction: 'required' } });
    pack.count('Known', `SELECT (current_setting('my.own', true) IS NOT NULL)::int`);
    expect(valueIn(await pack.start(), 'Known')).toBe('0');
  });

  test('an idle session does not keep its database from being renamed', async () => {
    await target.query('CREATE DATABASE passing');
    const pack = new DatabasePackage(target);
    const connection = pack.another('Passing', { settings: { ...target.connection.settings, database: 'passing' } });
    pack.sql('Use it', 'CREATE TABLE t (n int)', { connection });
    pack.sql('Rename it', 'ALTER DATABASE passing RENAME TO passed');
    expect((await pack.start()).error).toBeUndefined();
  });

  test("a change to a login's settings holds for the next task", async () => {
    const pack = new DatabasePackage(target);
    pack.sql('Change', 'ALTER ROLE CURRENT_USER SET default_statistics_target = 123');
    pack.count('Setting', `SELECT current_setting('default_statistics_target')`);
    expect(valueIn(await pack.start(), 'Setting')).toBe('123');
  });
});

onDatabases(['sqlserver'], (target) => {
  test('a task does not find itself in the database that an earlier one chose', async () => {
    const pack = new DatabasePackage(target);
    pack.sql('Leave', 'USE tempdb');
    pack.count('Away', `SELECT CASE DB_NAME() WHEN 'tempdb' THEN 1 ELSE 0 END`);
    expect(valueIn(await pack.start(), 'Away')).toBe('0');
  });
});

onDatabases(['sqlite'], (target) => {
  test("a task does not see an earlier one's last row id", async () => {
    const pack = new DatabasePackage(target);
    pack.sql('Insert', `INSERT INTO ${(await target.table('id int')).sql} VALUES (1)`);
    pack.count('Last', 'SELECT last_insert_rowid()');
    expect(valueIn(await pack.start(), 'Last')).toBe('0');
  });

  test('a database whose file was replaced is opened anew', async () => {
    const table = await target.table('id int');
    const [file, spare] = ['test.db', 'spare.db'].map((name) => join(target.folder, name));
    await target.disconnect();
    copyFileSync(file, spare);
    const pack = new DatabasePackage(target);
    const first = pack.sql('First', `INSERT INTO ${table.sql} VALUES (1)`);
    pack.sql('Second', `INSERT INTO ${table.sql} VALUES (2)`);
    const hear = ({ kind, at }) => void (kind === 'ended' && at[0] === first && renameSync(spare, file));
    expect((await pack.start({ hear })).error).toBeUndefined();
    expect(await idsIn(target, table)).toEqual([2]);
  });
});
