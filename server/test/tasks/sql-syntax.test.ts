import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { preflight } from '../../src/preflight/preflight.ts';
import { onDatabases, onEveryDatabase } from '../connectors/targets.ts';
import { input, RunnablePackage } from './package.ts';

const errorsIn = async (pack) =>
  (
    await preflight({ document: pack.document, environment: pack.edit.environment, scope: pack.scope() })
  ).analysis.diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);

/** Valid, though each part needs something that an earlier part makes. */
const scripts = {
  sqlite: (name) => `PRAGMA user_version = 7; CREATE TABLE ${name} (n INT);
    CREATE TRIGGER ${name}_up AFTER INSERT ON ${name} BEGIN UPDATE ${name} SET n = n + 1; END;
    INSERT INTO ${name} VALUES (?), (@N); DROP TABLE ${name}`,
  postgres: (name) => `CREATE TYPE ${name}_mood AS ENUM ('a;b'); CREATE TABLE ${name} (n int, mood ${name}_mood);
    DO $$ BEGIN PERFORM 1; END $$; INSERT INTO ${name} (n) SELECT ? WHERE '{}'::jsonb ?? 'a' LIMIT @N;
    DROP TABLE ${name}; DROP TYPE ${name}_mood -- done`,
  sqlserver: (name) => `CREATE TABLE ${name} (n int)\nGO\nALTER TABLE ${name} ADD m int\nGO
    CREATE PROCEDURE ${name}_add @N int AS INSERT INTO ${name} (m) VALUES (@N)\nGO
    {call ${name}_add(?)}\nGO\nSELECT m INTO #kept FROM ${name} WHERE m = @N; DROP PROCEDURE ${name}_add; DROP TABLE ${name}`,
};

onEveryDatabase((target) => {
  async function emptying(sql) {
    const table = await target.table('n int');
    await target.execute(`INSERT INTO ${table.sql} VALUES (1)`);
    const pack = new RunnablePackage();
    const connection = pack.connect(target);
    pack.variable('N', dt('DT_I4'), '1');
    const after = pack.task('executeSql', 'Empty', { connection, sql: `DELETE FROM ${table.sql}` });
    const parameters = [input('N'), input('N', 'N')];
    pack.task('executeSql', 'Second', { connection, after, sql: sql(table.table.name), parameters });
    return { pack, table };
  }

  test.each([
    ['in the first statement', 'SELECT ? FROM WHERE'],
    ['after a valid statement', 'SELECT ?; INSERT INTO later VALUES (1,, 2)'],
    ['that is an open string', "SELECT ?, 'open"],
  ])('a syntax error %s is found before the first task', async (_, sql) => {
    const { pack, table } = await emptying(() => sql);
    const { error } = await pack.start();
    expect(await target.rows(table)).toEqual([['1']]);
    expect(error.message).toMatch(/nothing was run.\nSecond: .* says: /);
  });

  test('the check runs nothing, and passes SQL that uses what it creates', async () => {
    const { pack, table } = await emptying((name) => scripts[target.kind](`${name}_made`));
    expect(await errorsIn(pack)).toEqual([]);
    expect(await target.rows(table)).toEqual([['1']]);
    expect((await pack.start()).error).toBeUndefined();
  });
});

onDatabases(['sqlserver'], (target) => {
  test('SQL that would end the parsing is not checked, and so not run', async () => {
    const table = await target.table('n int');
    const pack = new RunnablePackage();
    const sql = `SET PARSEONLY OFF; INSERT INTO ${table.sql} VALUES (1)`;
    pack.task('executeSql', 'Insert', { connection: pack.connect(target), sql });
    expect([await errorsIn(pack), await target.rows(table)]).toEqual([[], []]);
  });
});

onDatabases(['postgres'], (target) => {
  test('validation gives up on a locked table, names it, and goes on to the next', async () => {
    const [locked, free] = [await target.table('n int'), await target.table('n int')];
    const pack = new RunnablePackage();
    const connection = pack.connect(target);
    pack.task('executeSql', 'Empty', { connection, sql: `DELETE FROM ${locked.sql}` });
    pack.task('dataFlow', 'Read');
    for (const [name, { table }] of Object.entries({ A: locked, B: free }))
      await pack.discover(
        pack.add('databaseSource', { name, connection, table, commandTimeout: name === 'A' ? 1 : 0 }),
      );
    const holder = await target.open();
    await holder.begin();
    await holder.execute(`LOCK TABLE ${locked.sql}`);
    expect(await errorsIn(pack)).toEqual([
      expect.stringContaining(`${locked.table.name} could not be described within 1 s`),
    ]);
  });
});
