import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dt, unboundedText } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { withSession } from '../../src/connectors/index.ts';
import { rowStreamOf } from '../../src/rows/row-stream.ts';
import { ConnectionError } from '../../src/user-error.ts';
import { collect, onDatabases, queryOf } from './targets.ts';

onDatabases(['sqlite'], (database) => {
  const at = (path) => ({ ...database.connection, settings: { path } });

  test('a missing file is made only on request', async () => {
    await expect(database.open(at('missing.db'))).rejects.toThrow('missing.db does not exist');
    expect(existsSync(join(database.folder, 'missing.db'))).toBe(false);
    await withSession(at('new.db'), database.access, (session) => session.execute('CREATE TABLE t (a)'), {
      create: true,
    });
    expect(await (await database.open(at('new.db'))).listTables()).toEqual([{ name: 't', isView: false }]);
  });

  test('a file that is no database, or a folder, is refused', async () => {
    writeFileSync(join(database.folder, 'notes.txt'), 'These are notes, and not a database.');
    await expect(database.open(at('notes.txt'))).rejects.toThrow('cannot be opened as a SQLite database');
    await expect(database.open(at('.'))).rejects.toThrow(ConnectionError);
  });

  test("undeclared and computed columns have an assumed type, and the user's choice decides how they are read", async () => {
    const table = await database.table('anything, amount NUMERIC, note TEXT');
    await database.execute(`INSERT INTO ${table.sql} VALUES (1, 2.5, 'a')`);
    const subject = queryOf(`SELECT *, amount * 2 AS twice FROM ${table.sql}`);
    const columns = await database.columns(subject);
    expect(columns.map(({ type, typeIsAssumed }) => [type, typeIsAssumed])).toEqual([
      [unboundedText, true],
      [dt('DT_NUMERIC', 38, 10), true],
      [unboundedText, undefined],
      [unboundedText, true],
    ]);
    const chosen = columns.with(0, { ...columns[0], type: dt('DT_BOOL') });
    const rows = await collect((await database.open()).read({ subject, parameters: [], columns: chosen }));
    expect(rows).toEqual([['true', '2.5', 'a', '5']]);
  });

  test('only an INTEGER primary key of a table with rowids is an identity', async () => {
    const [byInt] = await database.columns(await database.table('id INT PRIMARY KEY'));
    expect(byInt).toMatchObject({ primaryKey: true });
    expect(byInt.identity).toBeUndefined();
  });

  test('a decimal that would become a lossy REAL is rejected, and so is NaN', async () => {
    const table = await database.table('amount numeric(21,2), ratio REAL');
    const rows = [
      ['12345678901234567.89', null],
      ['9007199254740993.00', null],
      ['19.99', 'NaN'],
      ['0.10', '-Infinity'],
    ];
    expect(await database.load(table, rows)).toMatchObject([
      { row: 0, column: 'amount', reason: expect.stringContaining('DECIMAL_TEXT') },
      { row: 2, column: 'ratio' },
    ]);
    expect(await database.read(table)).toEqual([
      ['9007199254740993', null],
      ['0.1', '-Infinity'],
    ]);
  });

  test('text that SQLite would turn into another number is rejected', async () => {
    const table = await database.table('code STRING');
    expect(await database.load(table, [['00123'], ['123'], ['A1']])).toMatchObject([{ row: 0, column: 'code' }]);
    expect(await database.read(table)).toEqual([['123'], ['A1']]);
  });

  test('values that other programs stored are read in canonical form, or else as they are', async () => {
    const table = await database.table('amount DECIMAL(9,2), at DATETIME, zoned TIMESTAMPTZ, qty INTEGER');
    await database.execute(
      `INSERT INTO ${table.sql} VALUES (0.1 + 0.2, '2024-03-01T08:00:00', '2024-03-01T08:00:00Z', 'n/a')`,
    );
    expect(await database.read(table)).toEqual([['0.3', '2024-03-01 08:00:00', '2024-03-01 08:00:00 +00:00', 'n/a']]);
  });

  test.each([
    (file) => `ATTACH '${file}' AS other; CREATE TABLE other.t (a)`,
    (file) => `SELECT ';'; /* first */ attach database'${file}' AS other`,
    (file) => `VACUUM INTO '${file}'`,
    (file) => `vacuum "main"\n-- copy\ninto'${file}'`,
    (file) => `SELECT $a('); VACUUM INTO '${file}'; --')`,
    (file) => `SELECT writefile('${file}', 'x')`,
    (file) => `SELECT "ReadFile" /* any spelling */ ('${file}')`,
    (file) => `SELECT name FROM 'fsdir'('${file}')`,
    (file) => `SELECT sha3_query('SELECT write' || 'file(''${file}'', 1)')`,
    () => 'CREATE VIRTUAL TABLE reader USING fts4(a, compress=trim, uncompress=readfile)',
    () => 'PRAGMA writable_schema = ON',
  ])('SQL cannot reach another file (%#)', async (sqlFor) => {
    const sql = sqlFor(join(database.folder, 'other.db'));
    await expect(database.execute(sql)).rejects.toThrow(/other file|named parameter/);
    await expect(database.columns(queryOf(sql))).rejects.toThrow(/other file|named parameter/);
    await expect((await database.open()).runForEachRow({ sql, columns: [] })).rejects.toThrow(
      /other file|named parameter/,
    );
    expect(readdirSync(database.folder)).not.toContain('other.db');
  });

  test('those words are ordinary text inside a string, and ordinary names', async () => {
    expect(await database.read(queryOf("SELECT '; ATTACH x; VACUUM INTO y' AS attach"))).toEqual([
      ['; ATTACH x; VACUUM INTO y'],
    ]);
  });

  test('a second statement in a query is refused, not ignored', async () => {
    await expect(database.columns(queryOf('SELECT 1; SELECT 2'))).rejects.toThrow('one statement');
  });

  test('text that is not UTF-8 gives an error, and no crash', async () => {
    const read = database.read(queryOf("SELECT CAST(x'636166E9' AS TEXT) AS name"));
    await expect(read).rejects.toThrow('not UTF-8');
  });

  test("a script's result gives the same error, unless that row is not wanted", async () => {
    const session = await database.open();
    const sql = `SELECT 'é' AS name, x'00FF', 1.5, NULL UNION ALL SELECT CAST(x'636166E9' AS TEXT), 1, 2, 3 ORDER BY 3 -- two`;
    const run = (mostRows) => session.runBatch({ sql, parameters: [], mostRows });
    await expect(run(2)).rejects.toThrow('The column name holds text that is not UTF-8');
    expect((await run(1)).result.rows).toEqual([['é', '00FF', '1.5', null]]);
  });

  test('so does RETURNING, whose values are otherwise as written', async () => {
    const table = await database.table('id INTEGER PRIMARY KEY, "c0" TEXT, "a,b" BLOB');
    const session = await database.open();
    const run = async (sql, mostRows, parameters = []) =>
      (await session.runBatch({ sql, parameters, mostRows })).result;
    const list = `rowid * 2 twice, /* all, */ *, max(id, ?) AS "(", ${table.sql}.c0 || ',' -- last`;
    const insert = `INSERT INTO ${table.sql} VALUES (1, 'é', x'00FF'), (?, NULL, 1.5) RETURNING ${list}`;
    const numbers = ['2', '9007199254740993'].map((value) => ({ type: dt('DT_I8'), value, direction: 'input' }));
    expect(await run(insert, 2, numbers)).toMatchObject({
      names: ['twice', 'id', 'c0', 'a,b', '(', expect.any(String)],
      rows: [
        ['2', '1', 'é', '00FF', '9007199254740993', 'é,'],
        ['4', '2', null, '1.5', '9007199254740993', null],
      ],
    });
    const damage = `UPDATE ${table.sql} SET c0 = CAST(x'636166E9' AS TEXT) RETURNING *`;
    expect((await run(damage, 0)).rows).toEqual([]);
    await expect(run(damage, 1)).rejects.toThrow('The column c0 holds text that is not UTF-8');
  });

  test.each(['SELECT name FROM # WHERE id = ?', 'UPDATE # SET id = id WHERE id = ? RETURNING name'])(
    'a SQL Command passes over such text in %s',
    async (text) => {
      const table = await database.table('id INTEGER, name TEXT');
      await database.execute(`INSERT INTO ${table.sql} VALUES (1, CAST(x'636166E9' AS TEXT))`);
      const session = await database.open();
      const [columns, rows] = [[{ name: 'id', type: dt('DT_I8') }], rowStreamOf([['1'], ['1']])];
      await session.begin();
      const sql = text.replace('#', table.sql);
      expect(await session.runForEachRow({ sql, columns, rows, onRejection: 'stop' })).toEqual([]);
      await session.commit();
    },
  );

  test("a pragma's result is refused where it could quote a name in Latin-1, and a query of it is explained", async () => {
    const run = (name, sql) =>
      withSession(at(name), database.access, (session) => session.runBatch({ sql, parameters: [], mostRows: 1 }), {
        create: true,
      });
    const listed = await run('index.db', 'CREATE TABLE t (a); CREATE INDEX cafZ ON t (a); PRAGMA index_list(t)');
    expect(listed.result.rows).toEqual([['0', 'cafZ', '0', 'c', '0']]);
    const bytes = readFileSync(join(database.folder, 'index.db'), 'latin1').replaceAll('cafZ', 'café');
    writeFileSync(join(database.folder, 'old index.db'), bytes, 'latin1');
    await expect(run('old index.db', 'PRAGMA index_list(t)')).rejects.toThrow(
      'The definition of caf\uFFFD is not UTF-8',
    );
    await expect(run('old index.db', "SELECT * FROM pragma_index_list('t')")).rejects.toThrow('The column name holds');
    expect((await run('old index.db', 'PRAGMA journal_mode')).result.rows).toEqual([['delete']]);
  });

  test.each([
    ['TABLE t (a /* caf# */)', true],
    ['VIRTUAL TABLE t USING fts4(a /* caf# */)', true],
    ['TABLE caf# (a)', false],
    ['TABLE t (caf#)', false],
    ['TABLE t (a caf#)', false],
    ["TABLE t (a DEFAULT 'caf#')", false],
    ["VIEW t AS SELECT 'caf#'", false],
  ])('%s, written in Latin-1, is read or explained', async (definition, isReadable) => {
    const name = `${Buffer.from(definition).toString('hex')}.db`;
    const create = (session) => session.execute(`CREATE ${definition.replace('#', 'Z')}`);
    await withSession(at(name), database.access, create, { create: true });
    const bytes = readFileSync(join(database.folder, name), 'latin1').replaceAll('cafZ', 'café');
    writeFileSync(join(database.folder, `old ${name}`), bytes, 'latin1');
    const describing = withSession(at(`old ${name}`), database.access, async (session) => {
      await session.listTables();
      return session.describe({ kind: 'table', table: { name: 't' } });
    });
    if (isReadable) expect((await describing).columns).toMatchObject([{ name: 'a' }]);
    else await expect(describing).rejects.toThrow(/a name or default in .+ is not UTF-8/);
  });

  test('text keeps a NUL character', async () => {
    const table = await database.table('name TEXT');
    await database.load(table, [['a\0b']]);
    expect(await database.read(table)).toEqual([['a\0b']]);
  });
});
