import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openSession, parseConnectionString } from '../../src/connectors/index.ts';
import { validateFile } from '../../src/preflight/validate-files.ts';
import { openPackage } from '../../src/sdk/index.ts';
import { collect } from '../connectors/targets.ts';
import { hasPostgres, startPostgres } from '../databases.ts';
import { project } from './project.ts';

async function load(columns, entry, destinationColumns = columns) {
  const made = project(`CREATE TABLE t (${columns})`, `CREATE TABLE t (${destinationColumns})`);
  const { errors, warnings } = await made.generate([{ source: 't', load: 'incremental', watermark: 'at', ...entry }]);
  expect(errors).toEqual([]);
  const all = 'SELECT * FROM t ORDER BY id';
  return {
    ...made,
    warnings,
    /** Changes the source, runs the package, and gives the number of rows read. */
    after(sql) {
      made.shop.exec(sql);
      return made.run('t');
    },
    expectEqual: () => expect(made.warehouse.rows(all)).toEqual(made.shop.rows(all)),
  };
}

test('run twice with rows added and changed in between, it leaves the destination equal to the source', async () => {
  const { after, expectEqual, files, out } = await load('id INTEGER PRIMARY KEY, note TEXT, at DATETIME NOT NULL', {
    key: ['id'],
    ties: 'skip',
  });
  expect(files()['t.mill.json']).toContain('> rtrim(replace(?');
  expect(await validateFile(`${out}/t.mill.json`)).toEqual([]);
  expect(
    await after(
      "INSERT INTO t VALUES (1, 'a', '2024-01-01 10:00:00'), (2, 'b', '2024-01-02 10:00:00'), (7, NULL, '2024-01-03 00:00:00')",
    ),
  ).toBe(3);
  expectEqual();
  expect(
    await after(
      `UPDATE t SET note = 'changed', at = '2024-01-03 00:00:01' WHERE id = 1; INSERT INTO t VALUES (3, 'it''s new', '2024-02-01 00:00:00')`,
    ),
  ).toBe(2);
  expectEqual();
  expect(await after('')).toBe(0);
});

test('a row that ties with the highest watermark is caught with "ties": "reload", and one with none always', async () => {
  const { after, expectEqual, warnings } = await load('id INT PRIMARY KEY, note TEXT, at DATE', {
    key: 'id',
    ties: 'reload',
  });
  expect(warnings).toEqual([]);
  await after("INSERT INTO t VALUES (1, 'a', '2024-01-01'), (2, 'b', '2024-01-02')");
  expect(await after("INSERT INTO t VALUES (3, 'late', '2024-01-02'), (4, 'never updated', NULL)")).toBe(3);
  expectEqual();
});

test('without a key no row is loaded twice, even while every watermark is NULL', async () => {
  const { after, expectEqual, warnings } = await load('id INT, at BIGINT', {});
  expect(warnings).toEqual([]);
  for (const rows of ['(1, NULL)', '(2, -5), (3, 9007199254740992)', '(4, 9007199254740993)']) {
    await after(`INSERT INTO t VALUES ${rows}`);
    expectEqual();
  }
  expect(await after('')).toBe(2);
  expectEqual();
});

test('a watermark that is the primary key cannot tie, so no row is read again', async () => {
  const { after } = await load('id INT, at INTEGER PRIMARY KEY', {});
  expect([await after('INSERT INTO t VALUES (1, 1), (2, 2)'), await after('')]).toEqual([2, 0]);
});

test.each(['DATETIME', 'TEXT'])("SQLite's spellings of a time in a %s column are compared as moments", async (type) => {
  const { after, warehouse } = await load(`id INT, at ${type} NOT NULL`, {}, 'id INT, at DATETIME');
  await after("INSERT INTO t VALUES (1, '2024-01-10T09:00:00'), (2, '2024-01-10T10:00:00.500')");
  expect(await after("INSERT INTO t VALUES (3, '2024-01-10 10:00:00.500001'), (4, '2024-01-10T10:00:01')")).toBe(3);
  expect(warehouse.rows('SELECT id FROM t ORDER BY id').flat()).toEqual([1, 2, 3, 4]);
});

test('a watermark that holds SQL is only ever a value', async () => {
  const { after, expectEqual } = await load('id INT, at TEXT NOT NULL', {});
  await after("INSERT INTO t VALUES (1, 'a'' OR 1=1; DROP TABLE t; --')");
  expect(await after("INSERT INTO t VALUES (2, 'b')")).toBe(2);
  expectEqual();
});

test('a watermark that cannot work is refused, and a date draws a warning', async () => {
  const columns = 'id INT, n INT NOT NULL, flag BOOLEAN, loose, day DATE NOT NULL';
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const { generate } = project(
    `CREATE TABLE t (${columns})`,
    names.map((name) => `CREATE TABLE ${name} (${columns.replace('n INT', 'n TEXT')});`).join(''),
  );
  const entries = [
    {},
    { watermark: 'n' },
    { watermark: 'flag' },
    { watermark: 'loose' },
    { watermark: 'gone', key: ['lost'] },
    { watermark: 'day', ties: 'skip' },
  ];
  const { errors, warnings } = await generate(
    entries.map((entry, index) => ({ source: 't', destination: names[index], load: 'incremental', ...entry })),
  );
  expect(errors).toEqual(
    [
      'a: An incremental load needs a "watermark"',
      'sorts differently',
      'does not rise',
      'no declared type',
      'key lost',
      'watermark gone',
    ].map((text) => expect.stringContaining(text)),
  );
  expect(warnings).toEqual([expect.stringContaining('t → f: day is a date')]);
});

describe.skipIf(!hasPostgres())('on PostgreSQL', () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.stop());

  test('tables are created, kept equal to the microsecond, and no password is written', async () => {
    await server.query(`CREATE SCHEMA sales; CREATE SCHEMA dw;
      CREATE TABLE sales."Order?s" (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, price NUMERIC(30,8), "up'dated" TIMESTAMPTZ);
      INSERT INTO sales."Order?s" VALUES (DEFAULT, 1234567890123456789.12345678, '2024-01-01 10:00:00.123456+02'), (DEFAULT, 2, '2024-01-01 07:00Z');
      CREATE TABLE meta (source TEXT, destination TEXT, load TEXT, watermark TEXT, key JSONB, active BOOLEAN);
      INSERT INTO meta VALUES ('SALES.order?s', 'dw.orders', 'incremental', 'up''dated', '["id"]', true), ('gone', NULL, NULL, NULL, NULL, false)`);
    const { generateFrom, files, run } = project();
    const tables = { connection: server.url, query: 'SELECT * FROM meta' };
    const outcome = await generateFrom(JSON.stringify({ source: server.url, destination: server.url, tables }), {
      createTables: true,
    });
    expect(outcome).toMatchObject({
      errors: [],
      warnings: [],
      secrets: ['MILLRACE_SECRET_SOURCE', 'MILLRACE_SECRET_DESTINATION'],
    });
    expect(Object.keys(files())).toEqual(['dw.orders.mill.json']);
    expect(JSON.stringify([files(), outcome])).not.toContain(server.password);

    await expect(run('dw.orders')).rejects.toThrow(/set MILLRACE_SECRET_/);
    for (const name of outcome.secrets) vi.stubEnv(name, server.password);
    expect(await run('dw.orders')).toBe(2);
    await server.query(`UPDATE sales."Order?s" SET price = 3, "up'dated" = '2024-01-01 08:00:00.123457Z' WHERE id = 2;
      INSERT INTO sales."Order?s" VALUES (DEFAULT, 4, NULL)`);
    expect(await run('dw.orders')).toBe(3);
    expect(await server.query('TABLE dw.orders ORDER BY id')).toEqual(
      await server.query('TABLE sales."Order?s" ORDER BY id'),
    );

    const bare = server.url.replace(`:${server.password}`, '');
    const again = await generateFrom(JSON.stringify({ source: bare, destination: bare, tables }), { check: true });
    expect(again.packages).toMatchObject([{ state: 'current' }]);
  });

  test('a text watermark draws a warning, since the two tables may sort it differently', async () => {
    await server.query('CREATE TABLE coded (code TEXT NOT NULL); CREATE TABLE recoded (code TEXT COLLATE "C")');
    const tables = [{ source: 'coded', destination: 'recoded', load: 'incremental', watermark: 'code' }];
    const { warnings } = await project().generateFrom(
      JSON.stringify({ source: server.url, destination: server.url, tables }),
    );
    expect(warnings).toEqual([expect.stringContaining('code is text, which each table sorts by its own collation')]);
  });

  test('two names of one table clash, and a table does not load itself', async () => {
    await server.query('CREATE TABLE a (id INT); CREATE TABLE b (id INT)');
    const tables = [
      { source: 'a', destination: 'b' },
      { source: 'a', destination: 'public.B' },
      { source: 'public.a', destination: 'a' },
    ];
    const { errors } = await project().generateFrom(
      JSON.stringify({ source: server.url, destination: server.url, tables }),
    );
    expect(errors).toEqual([
      expect.stringContaining('would also be the package of a → b'),
      expect.stringContaining('the same table'),
    ]);
  });
});

describe.skipIf(!process.env.MILLRACE_TEST_MSSQL)('on SQL Server', { timeout: 300_000 }, () => {
  /** A generated load into a table whose watermark is a datetime. */
  async function loadFrom(type, entry = {}) {
    const url = process.env.MILLRACE_TEST_MSSQL;
    const { kind, settings, secret } = parseConnectionString(url);
    const session = await openSession({ name: 'Test', kind, settings }, { secretOf: () => secret });
    const [source, destination] = ['source', 'target'].map((stem) => `${stem}_${randomBytes(3).toString('hex')}`);
    onTestFinished(async () => {
      await session
        .execute(`DROP TABLE IF EXISTS ${source}; DROP TABLE IF EXISTS ${destination}`)
        .finally(() => session.close());
    });
    await session.execute(
      `CREATE TABLE ${source} (id INT, at ${type}); CREATE TABLE ${destination} (id INT, at DATETIME)`,
    );
    const { generateFrom, run, out } = project();
    const tables = [{ source, destination: `dbo.${destination}`, load: 'incremental', watermark: 'at', ...entry }];
    const { errors, secrets } = await generateFrom(JSON.stringify({ source: url, destination: url, tables }));
    expect(errors).toEqual([]);
    for (const name of secrets) vi.stubEnv(name, secret);
    const subject = { kind: 'table', table: { name: destination } };
    const { columns } = await session.describe(subject);
    return {
      url,
      out,
      names: { source, destination },
      insert: (id, fraction) =>
        session.execute(`INSERT INTO ${source} VALUES (${id}, '2024-01-01T10:00:00${fraction}')`),
      run: () => run(`dbo.${destination}`),
      open: () => openPackage(join(out, `dbo.${destination}.mill.json`)),
      ids: async () => (await collect(session.read({ subject, parameters: [], columns }))).map(([id]) => +id).sort(),
    };
  }

  test('a datetime watermark, which counts in steps of 1/300 second, loads no row twice', async () => {
    const { insert, run, ids } = await loadFrom('DATETIME');
    await insert(1, '.003');
    expect(await run()).toBe(1);
    await insert(2, '.007');
    expect([await run(), await run()]).toEqual([2, 1]);
    expect(await ids()).toEqual([1, 2]);
  });

  test.each([{}, { ties: 'skip' }, { key: ['id'] }])(
    'a watermark that the destination rounds loses and doubles no row: %j',
    async (entry) => {
      const { insert, run, ids } = await loadFrom('DATETIME2(3) NOT NULL', entry);
      for (const [id, fraction] of ['.001', '.005', '.006'].entries()) {
        await insert(id, fraction);
        await run();
      }
      expect(await ids()).toEqual([0, 1, 2]);
    },
  );

  test('nor does it in a load that format 1 generated', async () => {
    const { insert, ids, names, url, out } = await loadFrom('DATETIME2(3) NOT NULL');
    const text = readFileSync(new URL('format-1/rounded.mill.json', import.meta.url), 'utf8');
    const file = join(out, 'old.mill.json');
    writeFileSync(file, text.replaceAll('rounded_source', names.source).replaceAll('rounded', names.destination));
    const pkg = await openPackage(file);
    for (const [id, fraction] of ['.001', '.005', '.006'].entries()) {
      await insert(id, fraction);
      await pkg.run({ connections: { Source: url, Destination: url } });
    }
    expect(await ids()).toEqual([0, 1, 2]);
  });

  test('a run warns of the values that a datetime has rounded', async () => {
    const { insert, open } = await loadFrom('DATETIME2(3)');
    for (const [id, fraction] of ['.001', '.003', '.005'].entries()) await insert(id, fraction);
    const { warnings } = await (await open()).run();
    expect(warnings).toEqual([expect.stringMatching(/rounded 2 values of at\b.*datetime2/)]);
  });
});
