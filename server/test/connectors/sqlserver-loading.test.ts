import { randomBytes } from 'node:crypto';
import { dt, unboundedText } from '@millrace/shared/types';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withSession } from '../../src/connectors/index.ts';
import { sessionOn } from '../../src/connectors/session.ts';
import { signIn } from '../../src/connectors/sqlserver/connect.ts';
import { hiddenDefault } from '../../src/connectors/sqlserver/describe.ts';
import { connect } from '../../src/connectors/sqlserver/driver.ts';
import { control, Transaction } from '../../src/connectors/sqlserver/transaction.ts';
import { rowStreamOf } from '../../src/rows/row-stream.ts';
import { numbered } from './loading.ts';
import { collect, onDatabases, queryOf } from './targets.ts';
import { values } from './values.ts';

const freshName = () => `millrace_${randomBytes(3).toString('hex')}`;
const routes = [{ fireTriggers: true }, { fireTriggers: false }];

onDatabases(['sqlserver'], (database) => {
  async function create(kind, definition) {
    const name = freshName();
    await database.execute(`CREATE ${kind} ${name} ${definition}`);
    onTestFinished(() => database.execute(`DROP ${kind} IF EXISTS ${name}`));
    return name;
  }

  /** Does the steps in one transaction, which it commits, and gives their results. */
  const inTransaction = (steps, use = database.use) =>
    use(async (session) => {
      await session.begin();
      const results = [];
      for (const step of steps) results.push(await step(session));
      await session.commit();
      return results;
    });

  const loading =
    (subject, rows, options = {}) =>
    async (session) => {
      const { columns } = await session.describe(subject);
      return session.load({ table: subject.table, columns, rows: rowStreamOf(rows), options, onRejection: 'continue' });
    };

  test('a time is not rounded into a smalldatetime, unless the destination converts as SSIS does', async () => {
    const table = await database.table('id int, at smalldatetime');
    const rows = [
      ['1', '2024-03-04 12:00:31'],
      ['2', '2024-03-04 12:00:00'],
      ['3', null],
    ];
    expect(await database.load(table, rows)).toMatchObject([{ row: 0, column: 'at', code: -1071607688 }]);
    expect(await database.load(table, rows.slice(0, 1), { conversion: 'cast' })).toEqual([]);
    expect(await database.rows(table)).toEqual([['1', '2024-03-04 12:01:00'], ...rows.slice(1)]);
  });

  test.for(routes)('what a datetime rounds is counted, and never reaches another second: %j', async (options) => {
    const table = await database.table('id int, at datetime');
    const times = ['12:00:00.001', '12:00:00.003', '23:59:59.999', '12:00:00.998', '12:00:00.12', '12:00:00'];
    const rows = [...times.map((time, id) => [String(id), `2024-03-04 ${time}`]), ['9', null]];
    const rounded = [];
    const onRounded = (column, values) => rounded.push([column, values]);
    const load = async (session) => {
      const { columns } = await session.describe(table);
      const request = { table: table.table, columns, rows: rowStreamOf(rows), options, onRounded };
      return session.load({ ...request, onRejection: 'continue' });
    };
    expect(await inTransaction([load])).toMatchObject([[{ row: 2, column: 'at', code: -1071607688 }]]);
    expect(rounded).toEqual([['at', 2]]);
    expect(await database.load(table, [rows[2]], { ...options, conversion: 'cast' })).toEqual([]);
    expect(await database.rows(table)).toContainEqual(['2', '2024-03-05 00:00:00']);
  });

  test('keys that a datetime would round into one do not replace each other', async () => {
    const table = await database.table('at datetime PRIMARY KEY, name varchar(9)');
    const upsert = (...row) => database.load(table, [row], { mode: 'upsert' });
    for (const name of ['old', 'new']) expect(await upsert('2024-03-04 12:00:00.003', name)).toEqual([]);
    expect(await upsert('2024-03-04 12:00:00.004', 'other')).toMatchObject([{ column: 'at', code: -1071607688 }]);
    expect(await database.rows(table)).toEqual([['2024-03-04 12:00:00.003', 'new']]);
  });

  /** Loads through a driver whose description of each column is changed, as a login or a synonym would change it. */
  async function loadDescribed(change, ...load) {
    const driver = await connect(database.connection, database.access, {});
    const session = sessionOn({ ...driver, describe: async (subject) => (await driver.describe(subject)).map(change) });
    onTestFinished(() => session.close());
    return (await inTransaction([loading(...load)], (work) => work(session)))[0];
  }

  const hideDefault = (column) => (column.default ? { ...column, default: hiddenDefault } : column);

  const command =
    (sql, rows, type = unboundedText) =>
    (session) =>
      session.runForEachRow({
        sql,
        columns: [{ name: 'Param_0', type }],
        rows: rowStreamOf(rows),
        onRejection: 'continue',
      });

  describe('straight into the table', () => {
    values({
      ...database,
      ...Object.fromEntries(['table', 'read', 'gap'].map((name) => [name, database[name].bind(database)])),
      load: (subject, rows, options) => database.load(subject, rows, { ...options, fireTriggers: false }),
    });

    test("SQL Server's own types are stored exactly", async () => {
      const cases = {
        smallmoney: '-214748.3648',
        'numeric(9,2)': '-9999999.99',
        'decimal(18,4)': '99999999999999.9999',
        'decimal(28,0)': '9'.repeat(28),
        datetime: '1753-01-01 23:59:59.997',
        smalldatetime: '2079-06-06 23:59:00',
        'char(3)': 'é  ',
        'nchar(2)': '李 ',
        'varchar(8000)': 'x'.repeat(8000),
        'binary(2)': '00FF',
        text: 'café',
        ntext: 'Ω李',
        image: 'CAFE',
        xml: '<a b="1">李</a>',
      };
      const table = await database.table(
        Object.keys(cases)
          .map((type, place) => `c${place} ${type} NOT NULL`)
          .join(),
      );
      expect(await database.load(table, [Object.values(cases)], { fireTriggers: false })).toEqual([]);
      expect(await database.read(table)).toEqual([Object.values(cases)]);
    });

    const definition = 'id int IDENTITY PRIMARY KEY, qty int NOT NULL CHECK (qty > 0), code varchar(2)';

    test('a value that does not fit is set aside, and identities are kept or generated', async () => {
      const table = await database.table(definition);
      const rows = [
        ['7', '1', 'a'],
        ['9', null, 'd'],
        ['10', '1', '李'],
        ['11', '1', 'e'],
      ];
      const rejections = await database.load(table, rows, { fireTriggers: false, tableLock: true });
      expect(rejections).toMatchObject([
        { row: 1, column: 'qty' },
        { row: 2, column: 'code' },
      ]);
      await database.load(table, [['99', '2', 'f']], { fireTriggers: false, keepIdentity: false });
      const idOf = Object.fromEntries((await database.rows(table)).map(([id, , code]) => [code, id]));
      expect(idOf).toEqual({ a: '7', e: '11', f: expect.not.stringMatching('99') });
    });

    test('a NOT NULL column is known as one where the catalog does not list it, as for a synonym', async () => {
      const table = await database.table('id int NOT NULL');
      const unlisted = ({ notNull, ...column }) => column;
      const rejections = await loadDescribed(unlisted, table, [['1'], [null]], { fireTriggers: false });
      expect(rejections).toMatchObject([{ row: 1, reason: 'The column id does not allow NULL.' }]);
      expect(await database.rows(table)).toEqual([['1']]);
    });

    test('a row that the server rejects is set aside', async (context) => {
      database.gap(context, 'after one bulk load has failed, a session takes no other');
      const table = await database.table(definition);
      const rows = [
        ['7', '1', 'a'],
        ['7', '1', 'b'],
        ['8', '0', 'c'],
        ['9', '1', 'd'],
      ];
      expect(await database.load(table, rows, { fireTriggers: false })).toMatchObject([{ row: 1 }, { row: 2 }]);
      expect(await database.rows(table)).toEqual([rows[0], rows[3]]);
    });
  });

  test.each(routes)('triggers fire as the load says: %j', async (options) => {
    const [table, log] = [await database.table('id int'), await database.table('id int')];
    await create('TRIGGER', `ON ${table.sql} AFTER INSERT AS INSERT INTO ${log.sql} SELECT id FROM inserted`);
    await database.load(table, [['1']], options);
    expect([await database.rows(table), await database.rows(log)]).toEqual([
      [['1']],
      options.fireTriggers ? [['1']] : [],
    ]);
  });

  describe.each([...routes, { mode: 'upsert', key: ['n'] }])('with Keep nulls off and %j', (route) => {
    const options = { ...route, keepNulls: false };
    const definition = 'n int, code varchar(9) NOT NULL DEFAULT 0, big bigint DEFAULT 1e0';
    const rows = [
      ['1', '007', '9007199254740993'],
      ['2', null, '5'],
      ['3', 'x', null],
      ['4', null, null],
    ];
    const stored = [
      ['1', '007', '9007199254740993'],
      ['2', '0', '5'],
      ['3', 'x', '1'],
      ['4', '0', '1'],
    ];

    test('a value is stored untouched, and a NULL becomes the default', async () => {
      const table = await database.table(definition);
      if (route.mode) await database.execute(`INSERT INTO ${table.sql} VALUES (1, 'old', 9), (4, 'old', 9)`);
      expect(await database.load(table, rows, options)).toEqual([]);
      expect(await database.rows(table)).toEqual(stored);
    });

    test('the defaults apply when their SQL is not known', async () => {
      const table = await database.table(definition);
      await loadDescribed(hideDefault, table, rows, options);
      expect(await database.rows(table)).toEqual(stored);
    });

    test('the defaults apply for a login that may not see them', async (context) => {
      database.gap(context, 'describing a table needs the right to create one');
      const [table, user] = [await database.table(definition), freshName()];
      const secret = `${user}-Aa1`;
      await database.execute(`CREATE LOGIN ${user} WITH PASSWORD = '${secret}'`);
      await database.execute(`CREATE USER ${user} FOR LOGIN ${user}`);
      const rights = `SELECT, INSERT${route.mode ? ', UPDATE' : ''} ON ${table.sql}`;
      await database.execute(`GRANT ${rights} TO ${user}`);
      onTestFinished(async () => {
        await database.execute(`REVOKE ${rights} FROM ${user}; DROP USER ${user}`);
        await expect.poll(() => database.execute(`DROP LOGIN ${user}`)).toBeUndefined();
      });
      const connection = { ...database.connection, settings: { ...database.connection.settings, user } };
      await inTransaction([loading(table, rows, options)], (work) =>
        withSession(connection, { secretOf: () => secret }, work),
      );
      expect(await database.rows(table)).toEqual(stored);
    });
  });

  test.each(routes)('rows that take different defaults are numbered in order: %j', async (route) => {
    const table = await database.table('id int IDENTITY, n int, qty int NOT NULL DEFAULT 7');
    const rows = [
      ['1', null],
      ['2', '1'],
      ['3', null],
    ];
    await database.load(table, rows, { ...route, keepNulls: false, only: ['n', 'qty'] });
    expect(await database.rows(table)).toEqual([
      ['1', '1', '7'],
      ['2', '2', '1'],
      ['3', '3', '7'],
    ]);
  });

  test('rows that take plain defaults are stored by one statement', async () => {
    const table = await database.table('id int IDENTITY, qty int DEFAULT -7, at datetime DEFAULT getdate()');
    const log = await database.table('stored int');
    await create('TRIGGER', `ON ${table.sql} AFTER INSERT AS INSERT INTO ${log.sql} SELECT count(*) FROM inserted`);
    const rows = [
      [null, '2024-03-04 12:00:00'],
      ['1', null],
    ];
    await database.load(table, rows, { keepNulls: false, only: ['qty', 'at'] });
    expect(await database.rows(log)).toEqual([['2']]);
    expect(await database.rows(table)).toEqual([
      ['1', '-7', '2024-03-04 12:00:00'],
      ['2', '1', expect.stringMatching(/^20/)],
    ]);
  });

  test('a large batch takes defaults whose SQL is not known, and is numbered in order', async () => {
    const table = await database.table("id int IDENTITY, name varchar(9) DEFAULT 'none'");
    const rows = numbered(1500).map(([id, name], place) => [id, place % 100 === 0 ? null : name]);
    await loadDescribed(hideDefault, table, rows, { keepNulls: false, keepIdentity: false });
    expect(await database.rows(table)).toEqual(rows.map(([id, name]) => [id, name ?? 'none']));
  });

  test('appendNew knows a row again whose datetime was rounded', async () => {
    const table = await database.table('id int, at datetime');
    const rows = [
      ['1', '2024-03-04 12:00:00.001'],
      ['2', '2024-03-04 23:59:59.998'],
      ['3', '2024-03-05 08:00:00.008'],
    ];
    for (const watermark of ['id', 'at', undefined])
      expect(await database.load(table, rows, { mode: 'appendNew', watermark })).toEqual([]);
    expect(await database.read(table)).toHaveLength(3);
  });

  test.for(routes)('a row that IGNORE_DUP_KEY would drop is rejected: %j', async (route, context) => {
    database.gap(context, 'no IGNORE_DUP_KEY');
    const table = await database.table('id int PRIMARY KEY WITH (IGNORE_DUP_KEY = ON)');
    expect(await database.load(table, [['1'], ['1'], ['2']], route)).toMatchObject([{ row: 1 }]);
    expect(await database.rows(table)).toEqual([['1'], ['2']]);
  });

  test('a row that is nothing but defaults is stored', async () => {
    const table = await database.table('qty int DEFAULT 7');
    await database.load(table, [[null], [null]], { keepNulls: false });
    expect(await database.rows(table)).toEqual([['7'], ['7']]);
  });

  describe('an error that ends the transaction costs only its row', () => {
    test('a conversion in a statement, after a load that is too large to keep in memory', async () => {
      const [earlier, table] = [await database.table('id int, name varchar(900)'), await database.table('id int')];
      await database.execute(`INSERT INTO ${earlier.sql} VALUES (0, 'replaced')`);
      const rows = numbered(1200).map(([id]) => [id, 'x'.repeat(900)]);
      const [, rejections] = await inTransaction([
        loading(earlier, rows, { mode: 'replace' }),
        command(`INSERT INTO ${table.sql} VALUES (CAST(? AS money))`, [['1'], ['abc'], ['3'], ['def']]),
      ]);
      expect(rejections).toMatchObject([{ row: 1, code: -1071607689 }, { row: 3 }]);
      expect(await database.rows(table)).toEqual([['1'], ['3']]);
      expect(await database.rows(earlier)).toEqual(rows);
    });

    test('a procedure with XACT_ABORT on', async () => {
      const table = await database.table('id int PRIMARY KEY');
      const add = await create('PROCEDURE', `@id int AS SET XACT_ABORT ON; INSERT INTO ${table.sql} VALUES (@id)`);
      const [rejections] = await inTransaction([command(`EXEC ${add} ?`, [['1'], ['1'], ['2']], dt('DT_I4'))]);
      expect(rejections).toMatchObject([{ row: 1 }]);
      expect(await database.rows(table)).toEqual([['1'], ['2']]);
    });

    test('a trigger that throws', async () => {
      const table = await database.table('id int IDENTITY, name varchar(9)');
      const check = "IF EXISTS (SELECT 1 FROM inserted WHERE name = 'row 3') THROW 50001, 'Not that one.', 1";
      await create('TRIGGER', `ON ${table.sql} AFTER INSERT AS ${check}`);
      const [rejections] = await inTransaction([loading(table, numbered(5))]);
      expect(rejections).toMatchObject([{ row: 2, reason: expect.stringContaining('Not that one.') }]);
      expect(await database.rows(table)).toEqual(numbered(5).toSpliced(2, 1));
    });

    test('unless a statement has committed, since its rows would be stored twice', async () => {
      const table = await database.table('id int');
      const insert = command(`INSERT INTO ${table.sql} VALUES (CAST(? AS money))`, [['2'], ['abc']]);
      const steps = [loading(table, [['1']]), (session) => session.execute('COMMIT; BEGIN TRANSACTION'), insert];
      await expect(inTransaction(steps)).rejects.toThrow('gave up the whole transaction');
      expect(await database.rows(table)).toEqual([['1']]);
    });

    test('unless the flow has read what it stored, which could come out otherwise', async () => {
      const table = await database.table('id int');
      const steps = [
        loading(table, [['1']]),
        (session) => collect(session.read({ subject: table, parameters: [], columns: [] })),
        command(`INSERT INTO ${table.sql} VALUES (CAST(? AS money))`, [['abc']]),
      ];
      await expect(inTransaction(steps)).rejects.toThrow('gave up the whole transaction');
      expect(await database.rows(table)).toEqual([]);
    });
  });

  test('a transaction can do without savepoints, even after it has made one', async () => {
    const table = await database.table('id int');
    const { tds } = await signIn(database.connection, database.access);
    onTestFinished(() => tds.close());
    const transaction = new Transaction(tds);
    const insert = (id) => `INSERT INTO ${table.sql} VALUES (${id})`;
    for (const sql of [control.begin, control.save, insert(1)]) await transaction.execute(sql);
    await transaction.forgoSavepoints();
    for (const sql of [control.save, insert(2), control.save]) await transaction.execute(sql);
    await expect(transaction.execute(`${insert(3)}; RAISERROR('No.', 16, 1)`)).rejects.toThrow('No.');
    for (const sql of [control.undo, insert(4), control.commit]) await transaction.execute(sql);
    expect(await database.rows(table)).toEqual([['1'], ['2'], ['4']]);
  });

  test('a memory-optimized table is replaced and upserted, also after an ordinary one', async (context) => {
    database.gap(context, 'no memory-optimized tables');
    const groups = await database.read(queryOf("SELECT name FROM sys.filegroups WHERE type = 'FX'"));
    context.skip(groups.length === 0, 'The database has no memory-optimized filegroup.');
    const ordinary = await database.table('id int, name varchar(9)');
    const name = await create(
      'TABLE',
      '(id int PRIMARY KEY NONCLUSTERED, name varchar(9)) WITH (MEMORY_OPTIMIZED = ON)',
    );
    const table = { kind: 'table', table: { name }, sql: name };
    for (const route of [...routes.map((each) => ({ ...each, mode: 'replace' })), { mode: 'upsert' }]) {
      const rows = [...numbered(3), [null, 'bad']];
      const steps = [loading(ordinary, numbered(1)), loading(table, rows, { ...route, tableLock: true })];
      expect(await inTransaction(steps)).toMatchObject([[], [{ row: 3 }]]);
      expect(await database.rows(table)).toEqual(numbered(3));
    }
  });

  describe('a DT_STR parameter', () => {
    test.each([
      [1252, 'café'],
      [1251, 'щи'],
    ])('in code page %i keeps its characters', async (codePage, value) => {
      const parameters = [{ type: dt('DT_STR', 9, codePage), value, direction: 'input' }];
      const batch = { sql: 'SELECT CAST(? AS nvarchar(9))', parameters, mostRows: 1 };
      expect((await (await database.open()).runBatch(batch)).result.rows).toEqual([[value]]);
    });

    test("is a rejected row where a statement would store it with '?'", async () => {
      const table = await database.table('name varchar(9)');
      const insert = command(`INSERT INTO ${table.sql} VALUES (?)`, [['é'], ['李']], dt('DT_STR', 9, 65001));
      expect(await inTransaction([insert])).toMatchObject([[{ row: 1, column: 'Param_0' }]]);
      expect(await database.rows(table)).toEqual([['é']]);
    });
  });
});
