import { dt, unboundedText } from '@millrace/shared/types';
import { expect, onTestFinished, test } from 'vitest';
import { onDatabases, onEveryDatabase } from '../connectors/targets.ts';
import { input, into, RunnablePackage } from './package.ts';

function on(target) {
  const pack = new RunnablePackage();
  const connection = pack.connect(target);
  let last: string | undefined;
  const sql = (text, options = {}) => {
    last = pack.task('executeSql', undefined, { connection, sql: text, after: last, ...options });
    return last;
  };
  return { pack, sql };
}

const output = (variable, name = undefined) => ({ ...input(variable, name), direction: 'output' });

onEveryDatabase((target) => {
  test('values go in as parameters and come back in a single row, unchanged', async () => {
    const values = {
      text: [unboundedText, "Ω'); DROP TABLE x; -- ?\nGO\n"],
      big: [dt('DT_I8'), '9223372036854775807'],
      money: [dt('DT_NUMERIC', 12, 4), '-12345678.9012'],
      moment: [dt('DT_DBTIMESTAMP'), '2024-02-29 23:59:59.999'],
      flag: [dt('DT_BOOL'), 'true'],
      guid: [dt('DT_GUID'), '{6F9619FF-8B86-D011-B42D-00C04FC964FF}'],
      bytes: [dt('DT_BYTES', 3), '00FF10'],
      nothing: [dt('DT_I4'), null],
    };
    const { pack, sql } = on(target);
    const names = Object.keys(values);
    for (const [name, [type, value]] of Object.entries(values)) {
      pack.variable(name, type, value);
      pack.variable(`${name}Back`, type, name === 'nothing' ? '1' : null);
    }
    sql(`SELECT ${names.map((name) => `? AS ${name}_`)}`, {
      parameters: names.map((name) => input(name)),
      resultSet: 'singleRow',
      results: names.map((name, at) => ({
        column: at % 2 ? `${at}` : `${name.toUpperCase()}_`,
        variable: `User::${name}Back`,
      })),
    });
    const { error, variables } = await pack.start();
    expect(error).toBeUndefined();
    expect(names.map((name) => variables[`User::${name}Back`])).toEqual(
      Object.values(values).map(([, value]) => value),
    );
  });

  test('GO divides batches, which share the markers and commit one by one', async () => {
    const table = await target.table(`id int PRIMARY KEY, note ${target.sql.text}(20)`);
    const { pack, sql } = on(target);
    for (const n of [1, 2]) pack.variable(`n${n}`, dt('DT_I4'), `${n}`);
    const script = [
      `INSERT INTO ${table.sql} VALUES (?, 'a\nGO\nb');`,
      ' go -- next',
      `INSERT INTO ${table.sql} VALUES (?, '?'); /*\nGO\n*/`,
      'GO',
      `INSERT INTO ${table.sql} SELECT MAX(id) + @Step, NULL FROM ${table.sql}`,
      'GO 2',
      '',
      `INSERT INTO ${table.sql} VALUES (1, 'twice')`,
    ];
    sql(script.join('\r\n'), { parameters: [input('n1'), input('n2', '@step'), input('n2')] });
    expect((await pack.start()).error.message).toMatch(/^Execute SQL failed: In the batch that starts on line 12: /);
    expect(await target.rows(table)).toEqual([
      ['1', 'a\nGO\nb'],
      ['2', '?'],
      ['4', null],
      ['6', null],
    ]);
  });

  test('a full result set drives a loop, whose SQL comes from a computed variable', async () => {
    const table = await target.table('id int');
    const { pack, sql } = on(target);
    pack.variable('Rows', unboundedText, null, { isObject: true });
    const filled = sql(`DELETE FROM ${table.sql}; SELECT 2 AS n UNION ALL SELECT 3 ORDER BY 1; SELECT 9 AS later`, {
      resultSet: 'full',
      resultVariable: 'User::Rows',
    });
    const loop = pack.task('foreachRow', 'Each', { after: filled, source: 'User::Rows', columns: into({ n: 'N' }) });
    pack.variable('N', dt('DT_I4'), '0', { scope: loop });
    const expression = `${JSON.stringify(`INSERT INTO ${table.sql} VALUES (`)} + (DT_WSTR,9)(@N * 10) + ")"`;
    pack.variable('Sql', unboundedText, null, { scope: loop, expression });
    sql('', { parent: loop, after: undefined, sqlSource: 'variable', sqlVariable: 'User::Sql' });
    expect((await pack.start()).tasks[loop]).toMatchObject({ state: 'succeeded', message: '2 rows' });
    expect(await target.rows(table)).toEqual([['20'], ['30']]);
  });

  test.for([
    ['SELECT 1 AS n WHERE 1 = 0', 'The query gave no row'],
    ['SELECT 1 AS m', 'The result has no column n. It has m (0).'],
    ['SELECT 1.5 AS n', 'User::N is a DT_I4, and cannot hold "1.5".'],
    ['SELECT n FROM nowhere', 'nowhere'],
    ['BEGIN TRANSACTION; SELECT 1 AS n', 'began a transaction and did not commit it'],
  ])('%s fails with its cause', async ([text, cause]) => {
    const { pack, sql } = on(target);
    pack.variable('N', dt('DT_I4'), '7');
    sql(text, { resultSet: 'singleRow', results: into({ n: 'N' }) });
    expect(await pack.start()).toMatchObject({
      error: { message: expect.stringContaining(cause) },
      variables: { 'User::N': '7' },
    });
  });
});

onDatabases(['postgres', 'sqlserver'], (target) => {
  test('a procedure fills output parameters, called in SQL or by its name', async () => {
    const isPostgres = target.kind === 'postgres';
    const name = `halve_${process.pid}`;
    await target.execute(
      isPostgres
        ? `CREATE PROCEDURE ${name}(n bigint, INOUT half numeric) LANGUAGE sql AS $$ SELECT round(n / 2.0, 1) $$`
        : `CREATE PROCEDURE ${name} @n bigint, @half decimal(20,1) OUTPUT AS BEGIN SET @half = CAST(@n AS decimal(20,1)) / 2; RETURN 42 END`,
    );
    onTestFinished(() => target.execute(`DROP PROCEDURE ${name}`));
    const { pack, sql } = on(target);
    pack.variable('N', dt('DT_I8'), '9007199254740993');
    for (const each of ['A', 'B', 'C', 'Code'])
      pack.variable(each, each === 'Code' ? dt('DT_I4') : dt('DT_NUMERIC', 20, 1));
    const returned = isPostgres ? [] : [{ variable: 'User::Code', direction: 'returnValue' }];
    sql(isPostgres ? `CALL ${name}(?, ?)` : `EXEC ? = ${name} ?, ? OUTPUT`, {
      parameters: [...returned, input('N'), output('A')],
    });
    sql(name, { isStoredProcedure: true, parameters: [input('N', '@n'), output('B', '@half')] });
    sql(isPostgres ? `CALL ${name}(@n, @half)` : `{call ${name}(?, ?)}`, {
      parameters: isPostgres ? [output('C', 'half'), input('N', 'n')] : [input('N'), output('C')],
    });
    const { error, variables } = await pack.start();
    expect(error).toBeUndefined();
    expect(['A', 'B', 'C'].map((each) => variables[`User::${each}`])).toEqual(Array(3).fill('4503599627370496.5'));
    expect(variables['User::Code']).toBe(isPostgres ? null : '42');
  });

  test('a slow statement is stopped by a cancel, and by its timeout', async () => {
    const { pack, sql } = on(target);
    const slow = sql(target.slowQuery(50));
    const cancellation = new AbortController();
    const hear = ({ activity }) =>
      void (activity?.text === 'Execute SQL' && setTimeout(() => cancellation.abort(), 500));
    expect(await pack.start({ signal: cancellation.signal, hear })).toMatchObject({
      status: 'cancelled',
      states: { 'Execute SQL': 'cancelled' },
    });
    pack.edit.setTaskProperty(slow, 'commandTimeout', 1);
    expect((await pack.start()).error.message).toContain('did not answer within 1 s');
  });
});

onDatabases(['sqlserver'], (target) => {
  test('a time keeps its day and month, whatever date format an earlier batch has set', async () => {
    const { pack, sql } = on(target);
    pack.variable('At', dt('DT_DBTIMESTAMP'), '2024-02-03 10:00:00');
    pack.variable('Month', dt('DT_I4'));
    sql('SET DATEFORMAT dmy\nGO\nSELECT MONTH(?)', {
      ...{ parameters: [input('At')], resultSet: 'singleRow', results: into({ 0: 'Month' }) },
    });
    expect(await pack.start()).toMatchObject({ status: 'succeeded', variables: { 'User::Month': '2' } });
  });

  test("a script may define a procedure whose own parameter has the name of the task's", async () => {
    const name = `double_${process.pid}`;
    onTestFinished(() => target.execute(`DROP PROCEDURE IF EXISTS ${name}`));
    const { pack, sql } = on(target);
    pack.variable('N', dt('DT_I4'), '21');
    sql(`-- Doubles\nCREATE PROC ${name} @n int AS SELECT @n * 2 AS n\nGO\nEXEC ${name} @n`, {
      ...{ parameters: [input('N', '@n')], resultSet: 'singleRow', results: into({ n: 'N' }) },
    });
    expect(await pack.start()).toMatchObject({ status: 'succeeded', variables: { 'User::N': '42' } });
  });
});

onDatabases(['postgres'], (target) => {
  test('a stored password goes only to the host that it was typed for', async () => {
    const { pack, sql } = on(target);
    sql('SELECT 1');
    const [connection] = Object.keys(pack.document.connections);
    pack.variable('Host', unboundedText, '127.0.0.1');
    pack.edit.setPropertyExpression({ connection }, 'host', '@Host');
    expect((await pack.start()).status).toBe('succeeded');
    const elsewhere = await pack.start({ set: { Host: 'localhost' } });
    expect(elsewhere.error.message).toContain('has no password for this server and user');
  });

  test('a connection string that a task puts into a variable is used, and its password is not recorded', async () => {
    const pack = new RunnablePackage();
    const connection = pack.edit.putConnection({ name: 'Db', kind: 'postgres', settings: { host: '' } });
    const { user, host, port } = target.connection.settings;
    pack.variable('Url', unboundedText, '');
    pack.variable('At', dt('DT_DBTIMESTAMPOFFSET', 6));
    pack.edit.setPropertyExpression({ connection }, 'connectionString', '@Url');
    const expression = `@Url = "postgres://${user}:${target.secret}@${host}:${port}/postgres"`;
    pack.task('executeSql', 'Use', {
      ...{ connection, after: pack.task('expression', 'Choose', { expression }) },
      sql: "SET TIME ZONE 'Asia/Kolkata'; SELECT timestamptz '2024-03-01 08:00:00.5+00'",
      ...{ resultSet: 'singleRow', results: into({ 0: 'At' }) },
    });
    const record = await pack.start();
    expect(record.variables['User::At']).toMatch(/^2024-03-01 13:30:00.50* \+05:30$/);
    expect(JSON.stringify(record)).not.toContain(target.secret);
  });

  test('a connection string can take its password from a sensitive parameter, which no message shows', async () => {
    const pack = new RunnablePackage();
    const connection = pack.edit.putConnection({ name: 'Db', kind: 'sqlite', settings: {} });
    const { user, host, port } = target.connection.settings;
    pack.edit.putParameter({ name: 'Key', type: unboundedText, value: null, sensitive: true, required: true });
    const text = `"postgres://${user}:" + @[$Package::Key] + "@${host}:${port}/postgres"`;
    pack.edit.setPropertyExpression({ connection }, 'connectionString', text);
    pack.task('executeSql', 'Leak', { connection, sql: `SELECT '${target.secret}'::int` });
    expect((await pack.start()).error.message).toContain(
      'Key is required, and has no value. Set MILLRACE_PARAMETER_KEY.',
    );
    const record = await pack.start({ set: { Key: target.secret } });
    expect(record.error.message).toContain('invalid input syntax for type integer: "***"');
    expect(JSON.stringify(record)).not.toContain(target.secret);
  });
});

test('a UTF-16 script with a trigger runs from its file, and SQL may not attach another database', async () => {
  const pack = new RunnablePackage();
  const connection = pack.sqlite('CREATE TABLE t (v TEXT); CREATE TABLE copies (v TEXT)');
  const script = `CREATE TRIGGER copy AFTER INSERT ON t BEGIN
    INSERT INTO copies SELECT CASE WHEN 1 THEN new.v END; INSERT INTO copies VALUES (';');
  END; INSERT INTO t VALUES ('é')\r\nGO\r\n`;
  const sqlFile = pack.file('setup.sql', Buffer.from(`\uFEFF${script}`, 'utf16le'));
  const setup = pack.task('executeSql', 'Set up', { connection, sqlSource: 'file', sqlFile });
  const reach = pack.task('executeSql', 'Reach', {
    connection,
    after: setup,
    sql: "SELECT 1; ATTACH 'other.db' AS other",
  });
  expect((await pack.start()).error.message).toMatch(/nothing was run.\nReach: The SQL reaches for another file/);
  pack.edit.updateTask(reach, { delayValidation: true });
  expect((await pack.start()).error.message).toMatch(/^Reach failed: The SQL reaches for another file/);
  expect(pack.query('SELECT v FROM copies')).toEqual([['é'], [';']]);
});
