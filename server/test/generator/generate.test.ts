import { copyFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatorRoutes } from '@millrace/shared/api';
import { describe, expect, onTestFinished, test } from 'vitest';
import { validateFile } from '../../src/preflight/validate-files.ts';
import { runBuilt } from '../built-program.ts';
import { serveSample } from '../serve.ts';
import { project } from './project.ts';

const shopSql = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(40), home_town TEXT);
  INSERT INTO customers VALUES (4, 'Zoë', 'Leeds'), (9, 'Ng', NULL);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, price DECIMAL(10,2), updated_at DATETIME NOT NULL)`;
const warehouseSql = `
  CREATE TABLE dim_customer (ID INTEGER PRIMARY KEY, full_name VARCHAR(40), HomeTown TEXT);
  INSERT INTO dim_customer VALUES (1, 'Old', NULL);
  CREATE TABLE fact_orders (id INTEGER PRIMARY KEY, price DECIMAL(10,2), updated_at DATETIME NOT NULL);
  CREATE TABLE rough (id INT, price INT, updated_at DATE, region TEXT NOT NULL)`;
const customers = { source: 'customers', destination: 'dim_customer', load: 'full', columns: { full_name: 'name' } };
const orders = {
  source: 'orders',
  destination: 'fact_orders',
  load: 'incremental',
  watermark: 'updated_at',
  key: ['id'],
};
const shop = () => project(shopSql, warehouseSql);
const containing = (...texts) => texts.map((text) => expect.stringContaining(text));

test('a full load replaces the rows, through explicit and by-name mappings, and the package is laid out', async () => {
  const { generate, files, run, warehouse, out } = shop();
  expect(await generate([customers, orders, { source: 'gone', active: false }])).toMatchObject({
    errors: [],
    warnings: [],
  });
  expect(Object.keys(files())).toEqual(['dim_customer.mill.json', 'fact_orders.mill.json']);
  expect(await validateFile(join(out, 'dim_customer.mill.json'))).toEqual([]);
  expect(Object.keys(JSON.parse(files()['fact_orders.mill.json']).layout)).toHaveLength(4);
  await run('dim_customer');
  expect(warehouse.rows('SELECT * FROM dim_customer')).toEqual([
    [4, 'Zoë', 'Leeds'],
    [9, 'Ng', null],
  ]);
});

test('"select" limits the columns, and without it one that has no place draws a warning', async () => {
  const { generate, run, warehouse } = shop();
  expect((await generate([{ ...customers, columns: {} }])).warnings).toEqual(
    containing('no column for name, which will not be copied'),
  );
  expect((await generate([{ ...customers, select: ['id'] }])).warnings).toEqual([]);
  await run('dim_customer');
  expect(warehouse.rows('SELECT * FROM dim_customer')[0]).toEqual([4, 'Zoë', null]);
});

test('all faults are reported together, and nothing is written', async () => {
  const { generate, out } = shop();
  const { errors } = await generate([
    orders,
    { source: 'orders', destination: 'rough' },
    { ...customers, columns: { surname: 'name' } },
    { source: 'ordres', destination: 'nowhere' },
    { source: 'orders', destination: 'FACT_ORDERS' },
    { source: 'typo', watermak: 'x', load: 'delta', active: 'maybe' },
  ]);
  expect(errors).toEqual(
    containing(
      'typo: There is no field "watermak"',
      'typo: "load" is "delta", but must be "full" or "incremental".',
      'typo: "active" is "maybe"',
      'orders → rough: price DECIMAL(10,2) [DT_NUMERIC(10,2)] would lose its decimals in price INT [DT_I8].',
      'orders → rough: updated_at DATETIME [DT_DBTIMESTAMP2(6)] would lose its time of day in updated_at DATE [DT_DBDATE].',
      'orders → rough: region takes no NULL',
      'The destination has no column surname',
      'The source has no table ordres',
      'The destination has no table nowhere',
      'fact_orders.mill.json would also be the package of orders → fact_orders',
    ),
  );
  expect(existsSync(out)).toBe(false);
});

describe('the same bytes come from', () => {
  const clean = (ends) => JSON.stringify({ ...ends, tables: [customers, orders] }, null, 2);
  const sloppy = {
    $schema: 'x',
    Source: ' sqlite:./shop.db ',
    DESTINATION: 'sqlite:warehouse.db',
    Tables: [
      {
        Source: ' [Orders] ',
        Destination: 'Fact_Orders ',
        Load: 'Incremental ',
        Watermark: ' UPDATED_AT',
        Key: 'ID',
        Active: 'Y',
      },
      {
        source: 'CUSTOMERS',
        destination: '"dim_customer"',
        load: null,
        watermark: '',
        columns: { ' Full_Name': 'Name ' },
      },
    ],
  };
  const query = { connection: 'sqlite:shop.db', query: 'SELECT * FROM loads;' };
  test.each([
    ['a BOM and CRLF', (ends) => `\uFEFF${clean(ends).replaceAll('\n', '\r\n')}`],
    ['UTF-16', (ends) => Buffer.from(`\uFEFF${clean(ends)}`, 'utf16le')],
    ['another order, letter case and spacing', () => JSON.stringify(sloppy)],
    ['a metadata database', (ends) => JSON.stringify({ ...ends, tables: query })],
  ])('%s', async (_, content) => {
    const [first, second] = [shop(), shop()];
    second.shop.exec(`CREATE TABLE loads (Source, destination, load, watermark, "key", "columns", active INT);
      INSERT INTO loads VALUES ('customers', 'dim_customer', 'full', NULL, NULL, '{"full_name": "name"}', 1),
        ('orders', 'fact_orders', 'incremental', 'updated_at', 'id', NULL, 1), ('gone', NULL, NULL, NULL, NULL, NULL, 0)`);
    await first.generateFrom(clean(first.ends));
    expect((await second.generateFrom(content(second.ends))).errors).toEqual([]);
    expect(Object.keys(first.files())).toHaveLength(2);
    expect(second.files()).toEqual(first.files());
  });
});

test('a full load warns of a watermark, which it ignores, and of a key that is no column', async () => {
  const { generate } = shop();
  const { warnings } = await generate([{ ...orders, load: undefined, key: 'id, idd,' }]);
  expect(warnings).toEqual(containing('ignores "watermark" and replaces every row', 'The key idd is not among'));
});

test.each([
  ['{"source": postgres://u:hunter2@127.0.0.1/d}', /is not valid JSON on line 1/],
  ['{\r\n"tables": [\r\n"a",\r\n]\r\n}\r\n', /is not valid JSON on line 4.* a comma too many/],
  ['{\n"source": “sqlite:shop.db”\n}', /is not valid JSON on line 2/],
  ['{\n"tables": []\n', /is not valid JSON on line 2/],
  ['\n', /is empty/],
  ['{\n"source": "postgres://u:hunter2@127.0.0.1/d",\n}', /is not valid JSON on line 3/],
  [Buffer.from('{"source": "Caf\xe9"}', 'latin1'), /is not UTF-8 text/],
  ['[]', /must hold an object/],
  ['{"source": "mysql://u:hunter2@127.0.0.1/d"}', /^Source: The connection string is of no known form/],
  ['{"source": "sqlite:shop.db"}', /needs a destination connection/],
  ['{"source": "sqlite:shop.db", "destination": "sqlite:w.db", "tables": []}', /lists no active table/],
  [
    '{"source": "sqlite:shop.db", "destination": "sqlite:w.db", "tables": ["orders"]}',
    /^Destination: .*does not exist/,
  ],
])('a bad file is explained without quoting it: %s', async (content, message) => {
  const error = await shop()
    .generateFrom(content)
    .catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('hunter2');
});

test("stale packages are removed, and the user's own are never touched", async () => {
  const { generate, files, out } = shop();
  await generate([customers, orders]);
  const path = (name) => join(out, `${name}.mill.json`);
  copyFileSync(path('fact_orders'), path('my orders'));
  writeFileSync(path('dim_customer'), files()['dim_customer.mill.json'].replaceAll('\n', '\r\n'));
  expect(await generate([customers], { check: true })).toMatchObject({
    packages: [{ state: 'current' }],
    stale: [path('fact_orders')],
  });
  expect((await generate([customers], { keepStale: true })).stale).toEqual([]);
  expect(Object.keys(files())).toHaveLength(3);
  await generate([customers]);
  expect(Object.keys(files())).toEqual(['dim_customer.mill.json', 'my orders.mill.json']);

  writeFileSync(path('fact_orders'), 'mine');
  expect((await generate([orders])).errors).toEqual(
    containing('fact_orders.mill.json is already there, and was not generated'),
  );
  expect(files()).toMatchObject({ 'fact_orders.mill.json': 'mine', 'dim_customer.mill.json': expect.any(String) });
});

test('hostile names stay names, in SQL and on disk', async () => {
  const names = ['../up', 'a"; DROP TABLE b; --', 'con', 'a.b', 'what?', '__proto__'];
  const quoted = names.map((name) => `"${name.replaceAll('"', '""')}"`);
  const { generate, files, run, warehouse, root } = project(
    quoted
      .map(
        (name) =>
          `CREATE TABLE ${name} ("a ""?"" b" INT NOT NULL, "constructor" TEXT); INSERT INTO ${name} VALUES (1, 'x');`,
      )
      .join(''),
  );
  const tables = names.map((source) => ({ source, load: 'incremental', watermark: 'a "?" b' }));
  expect((await generate(tables, { createTables: true })).errors).toEqual([]);
  const stems = ['%2E.%2Fup', 'a%22; DROP TABLE b; --', '%63on', 'a.b', 'what%3F', '__proto__'];
  expect(Object.keys(files())).toEqual(stems.map((stem) => `${stem}.mill.json`).sort());
  expect(readdirSync(root)).toEqual(['out', 'shop.db', 'tables.json', 'warehouse.db']);
  await run(stems[1]);
  expect(warehouse.rows(`SELECT * FROM ${quoted[1]}`)).toEqual([[1, 'x']]);
});

test('missing tables are created only when asked, and only when nothing is at fault', async () => {
  const { generate, run, warehouse, root } = project(shopSql);
  await generate([customers, { ...orders, watermark: 'gone' }], { createTables: true });
  await generate([customers], { createTables: true, check: true });
  expect(existsSync(join(root, 'warehouse.db'))).toBe(false);
  expect((await generate([customers], { createTables: true })).packages).toMatchObject([
    { state: 'new', createdTable: true },
  ]);
  expect(warehouse.rows("SELECT name, pk FROM pragma_table_info('dim_customer')")).toEqual([
    ['id', 1],
    ['full_name', 0],
    ['home_town', 0],
  ]);
  expect(await run('dim_customer')).toBe(2);
});

test("the command's exit status serves CI", async () => {
  const { generate, file, out, warehouse } = shop();
  await generate([customers]);
  const check = () => runBuilt(['generate', file, '--out', out, '--check', '--json']);
  expect(check().status).toBe(0);
  warehouse.exec('ALTER TABLE dim_customer ADD COLUMN fax TEXT');
  const { status, stdout, stderr } = check();
  expect([status, JSON.parse(stdout).packages[0].state]).toEqual([1, 'changed']);
  expect(stderr).toContain('dim_customer.mill.json is out of date.');
});

test("the routes and a metadata file use the workspace's connections alike, and the routes stay within it", async () => {
  const { call, root, outside, close } = await serveSample();
  onTestFinished(close);
  const tables = [{ source: 'customers', destination: 'DimCustomer' }];
  const request = { source: 'shop', destination: 'warehouse', folder: 'loads', createTables: false, tables };
  expect((await call(generatorRoutes.review, request)).body.tables).toMatchObject([{ state: 'new', faults: [] }]);
  expect(existsSync(join(root, 'loads'))).toBe(false);
  for (const folder of ['../elsewhere', outside, '.millrace']) {
    expect((await call(generatorRoutes.generate, { ...request, folder })).status).toBe(403);
  }
  await call(generatorRoutes.generate, request);
  const metadata = JSON.stringify({ source: 'Shop', destination: 'Warehouse', tables });
  expect((await project().generateFrom(metadata, { out: join(root, 'loads') })).packages).toMatchObject([
    { state: 'current' },
  ]);
});
