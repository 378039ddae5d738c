import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as sdk from '../../src/sdk/index.ts';
import { writeSampleWorkspace } from '../../src/workspace/sample.ts';

const { createPackage, defineComponent, openPackage } = sdk;
const root = mkdtempSync(join(tmpdir(), 'millrace-sdk-'));
beforeAll(() => writeSampleWorkspace(root));
afterAll(() => rmSync(root, { recursive: true, force: true }));

function start(options = {}) {
  const pkg = createPackage(join(root, 'Test.mill.json'), options);
  const flow = pkg.addDataFlow();
  const table = (kind, connection, name, more = {}) =>
    flow.add(kind, { connection: pkg.connection(connection), properties: { table: name }, ...more });
  return {
    pkg,
    flow,
    read: (name) => table('databaseSource', 'Shop', name),
    load: (name, more) => table('databaseDestination', 'Warehouse', name, more),
    write: (from, name) =>
      flow.add('flatFileDestination', { name, from, connection: pkg.addConnection(name, { file: join(root, name) }) }),
  };
}

const linesOf = (name) => readFileSync(join(root, name), 'utf8').trim().split(/\r?\n/);

test('the package exports three functions', () => {
  expect(Object.keys(sdk).sort()).toEqual([
    'createPackage',
    'createWorkspace',
    'defineComponent',
    'openPackage',
    'openWorkspace',
  ]);
});

test('each step out of order names the step that is missing', async () => {
  const { pkg, flow } = start();
  const source = flow.addComponent('databaseSource', 'Orders');
  await expect(source.acquireConnections()).rejects.toThrow('Orders has no connection. Call setConnection first.');
  await expect(source.reinitializeMetadata()).rejects.toThrow('Call setConnection and acquireConnections');
  await expect(source.releaseConnections()).rejects.toThrow('Call acquireConnections first.');
  source.setConnection(pkg.connection('Shop'));
  await expect(source.reinitializeMetadata()).rejects.toThrow('Call acquireConnections before reinitializeMetadata.');
  await source.acquireConnections();
  await expect(source.reinitializeMetadata()).rejects.toThrow('Call setComponentProperty for "table"');
  source.setComponentProperty('table', 'orders');
  expect(() => source.output('Output').removeColumn('note')).toThrow(/no external columns yet.*reinitializeMetadata/);

  const destination = flow.addComponent('databaseDestination', 'Facts');
  const input = destination.input('Input');
  const uses = [
    () => input.getVirtualInput(),
    () => input.setUsageType('sku', 'readOnly'),
    () => input.mapInputColumn('sku', 'SKU'),
  ];
  for (const use of uses)
    expect(use).toThrow('Input of Facts has no path. Call attachPathAndPropagateNotifications first.');
  flow.attachPathAndPropagateNotifications(source.output('Output'), input);
  for (const use of uses) expect(use).toThrow(/^Orders has no columns yet.*reinitializeMetadata/);
  await source.reinitializeMetadata();
  expect(uses[2]).toThrow(/^Input of Facts has no external columns yet.*reinitializeMetadata/);
  expect(() => input.setDispositions({ onError: 'ignore' }, 'sku')).toThrow('Call setUsageType for it first.');

  await expect(pkg.save()).rejects.toThrow(
    'Orders still holds its connection. Call releaseConnections on it before save.',
  );
  await expect(pkg.run()).rejects.toThrow('before run');
  await source.releaseConnections();
  await expect(pkg.run()).rejects.toThrow(/nothing was run.*Facts: Choose a database connection/s);
});

test('a decimal mapped to an integer throws as it is mapped, and the short form then leaves nothing behind', async () => {
  const { flow, read, load } = start();
  const from = await read('orders');
  await expect(load('FactOrders', { from, columns: { Quantity: 'price' } })).rejects.toThrow(
    'price DT_NUMERIC(10,2) would lose its decimals in Quantity INT.',
  );
  expect(flow.components.map(({ kind }) => kind)).toEqual(['databaseSource']);
});

test('mapping by name takes in an identity, so that a copied row keeps its key', async () => {
  const database = new Database(join(root, 'keys.db'));
  database.exec(`CREATE TABLE old (id INTEGER, name TEXT); INSERT INTO old VALUES (7, 'Ann');
    CREATE TABLE new (id INTEGER PRIMARY KEY, name TEXT)`);
  const { pkg, flow } = start();
  const connection = pkg.addConnection('Keys', `sqlite:${join(root, 'keys.db')}`);
  const from = await flow.add('databaseSource', { connection, properties: { table: 'old' } });
  await flow.add('databaseDestination', { connection, properties: { table: 'new' }, from });
  await pkg.run();
  expect(database.prepare('SELECT * FROM new').all()).toEqual([{ id: 7, name: 'Ann' }]);
  database.close();
});

test('a wrong name is answered with the right ones', async () => {
  const { pkg, flow, read } = start();
  const source = await read('customers');
  expect(() => flow.addComponent('oleDbSource')).toThrow(/Choose from databaseSource, /);
  expect(() => pkg.addTask('sql')).toThrow(/Choose from .*executeSql/);
  expect(() => source.output('OLE DB Source Output')).toThrow('It has "Output", "Errors".');
  expect(() => source.setComponentProperty('OpenRowset', 'x')).toThrow(/Choose from accessMode, .*table/);
  expect(() => source.output('Output').renameColumn('name', 'x')).toThrow(
    'It has customer_id, full_name, region and joined_on.',
  );
  expect(() => source.output('Output').setDataTypeProperties('region', 'DT_TEXTY')).toThrow('is not a type');
  expect(() => pkg.connection('Shoppe')).toThrow('It has Shop and Warehouse.');
  expect(() => flow.attachPathAndPropagateNotifications(source, source)).toThrow('from an output to an input');
  await expect(flow.add('sort', { from: Promise.resolve(source) })).rejects.toThrow('Put await in front');
});

test('the same steps save the same bytes, and never a password', async () => {
  const save = async () => {
    const { pkg, read, load } = start();
    pkg.addConnection('Sales DB', 'postgres://etl:hunter2@127.0.0.1/sales');
    await load('DimCustomer', { from: await read('customers') });
    await pkg.save();
    return readFileSync(pkg.file, 'utf8');
  };
  const text = await save();
  expect(await save()).toBe(text);
  expect(text).toContain('"secret": "SALES_DB"');
  expect(text).not.toContain('hunter2');
});

test('an opened package keeps its positions, and what is added gets a free one', async () => {
  const { pkg, read, load } = start();
  await load('DimCustomer', { from: await read('customers') });
  await pkg.save();
  const layoutOf = () => JSON.parse(readFileSync(pkg.file, 'utf8')).layout;
  const before = layoutOf();
  const opened = await openPackage(pkg.file);
  const { id } = opened.dataFlow('Data Flow').addComponent('multicast');
  await opened.save();
  const { [id]: added, ...kept } = layoutOf();
  expect(kept).toEqual(before);
  expect(added.x).toBeGreaterThanOrEqual(216);
});

test('a package goes out to SSIS, and the .dtsx opens and runs', async () => {
  const { pkg, flow, write } = start();
  const connection = pkg.addConnection('Notes', { file: join(root, 'data/notes.csv') });
  await write(await flow.add('flatFileSource', { connection }), 'copy.csv');
  await pkg.exportToSsis(join(root, 'ssis/Notes.dtsx'));
  const imported = await openPackage(join(root, 'ssis/Notes.dtsx'));
  await imported.run();
  expect(linesOf('copy.csv')).toHaveLength(9);
  await expect(imported.save()).rejects.toThrow('ends in .mill.json');
});

test('columns can be looked up, converted and redirected', async () => {
  const { pkg, flow, read, write } = start();
  const lookup = await flow.add('lookup', {
    from: await read('orders'),
    connection: pkg.connection('Shop'),
    properties: { table: 'customers' },
  });
  lookup.input('Input').setUsageType('customer_id', 'readOnly');
  lookup.input('Input').setColumnProperty('customer_id', 'joinTo', 'customer_id');
  const match = lookup.output('Match');
  match.mapOutputColumn(match.addColumn({ name: 'area' }), 'region');
  const convert = await flow.add('dataConversion', { from: match });
  const short = convert.output('Output').addColumn({ name: 'short', type: 'DT_WSTR(4)', sources: { Input: 'area' } });
  expect(short.type).toBe('DT_WSTR(4)');
  convert.output('Output').setDispositions({ onTruncation: 'redirect' }, short);
  await write(convert, 'short.csv');
  await write(convert.output('Errors'), 'long.csv');
  const { rows } = await pkg.run();
  expect(rows['short.csv'] + rows['long.csv']).toBe(500);
  expect(
    new Set(
      linesOf('short.csv')
        .slice(1)
        .map((line) => line.slice(-4)),
    ),
  ).toEqual(new Set(['East', 'West']));
});

test('a Script directs rows to a synchronous output', async () => {
  const { pkg, flow, read, write } = start();
  const script = `export function processInputRow(row) { if (row.region === 'North') outputs.North.directRow(row); }`;
  const routing = await flow.add('scriptTransform', { from: await read('customers'), properties: { script } });
  routing.input('Input').setUsageType('region', 'readOnly');
  const north = routing.addOutput('North');
  expect(() => north.setSynchronousInput('Input', 0.5)).toThrow('whole number');
  north.setSynchronousInput('Input', 1);
  await write(north, 'directed.csv');
  expect((await pkg.run()).rows['directed.csv']).toBe(2);
});

describe('a custom component', () => {
  const router = (plan) =>
    defineComponent({
      kind: 'test.router',
      title: 'Router',
      properties: { region: 'North' },
      provideComponentProperties(component) {
        component.addOutput('Others').addColumn({ name: 'initial', type: 'DT_WSTR(1)' });
      },
      onInputPathAttached: ({ input }) => input.setUsageType('region', 'readOnly'),
      validate: ({ properties }) => (properties.region ? [] : ['Name a region.']),
      plan,
    });
  const sound = router(({ properties: { region }, inputColumns: [{ reference }] }) => ({
    Output: { where: `${reference} == "${region}"` },
    Others: { where: `${reference} != "${region}"`, set: { initial: `LEFT(${reference}, 1)` } },
  }));

  async function routed(component) {
    const { pkg, flow, read, write } = start({ components: [component] });
    const routing = await flow.add('test.router', { from: await read('customers') });
    await write(routing, 'north.csv');
    await write(routing, 'others.csv');
    return { pkg, routing };
  }

  test('has its own outputs, columns and rules, and survives a program that does not know it', async () => {
    const { pkg, routing } = await routed(sound);
    routing.setComponentProperty('region', '');
    expect(await pkg.validate()).toEqual([
      { severity: 'error', code: 'custom-invalid', message: 'Name a region.', component: 'Router' },
    ]);
    routing.setComponentProperty('region', 'North');
    await pkg.save();

    const stranger = await openPackage(pkg.file);
    await expect(stranger.run()).rejects.toThrow('test.router');
    await stranger.save();
    const { rows } = await (await openPackage(pkg.file, { components: [sound] })).run();
    expect([rows['north.csv'], rows['others.csv']]).toEqual([2, 6]);
    expect(linesOf('others.csv')[1]).toBe('2,Café Lumière,West,2021-07-02,W');
  });

  test('is told what is wrong with its plan before it runs', async () => {
    const { pkg } = await routed(router(() => ({ Output: { where: 'region', set: { region: '"x"' } }, Other: {} })));
    expect((await pkg.validate()).map(({ message }) => message)).toEqual([
      expect.stringContaining('names the output Other'),
      expect.stringContaining('It sets region, which is neither'),
      expect.stringContaining('region is not true or false'),
      expect.stringContaining('It gives initial no value'),
    ]);
  });

  test('fails the run when a value does not fit', async () => {
    const { pkg } = await routed(router(() => ({ Others: { set: { initial: 'region' } } })));
    await expect(pkg.run()).rejects.toThrow(/Router failed.*initial/s);
  });

  test('cannot take the kind of another', () => {
    expect(() => start({ components: [{ ...sound, kind: 'sort' }] })).toThrow('Give yours a prefix');
  });
});

test('a misspelt option or value throws, and is neither ignored nor saved', async () => {
  const { pkg, flow, read, load } = start();
  const from = await read('customers');
  const derive = await flow.add('derivedColumn', { from });
  const [input, output] = [derive.input('Input'), derive.output('Output')];
  const slips = [
    [() => input.setUsageType('region', 'UT_READONLY'), 'Choose from readOnly, readWrite and ignored.'],
    [() => output.setDispositions({ onError: 'Redirect' }), 'There is no disposition "Redirect".'],
    [() => output.setDispositions({ error: 'redirect' }), 'There is no option "error".'],
    [() => output.addColumn({ name: 'a', expr: '1' }), 'There is no option "expr".'],
    [() => pkg.addPrecedenceConstraint(flow, pkg.addDataFlow('Next'), { outcome: 'Success' }), 'no outcome "Success"'],
    [() => pkg.addVariable({ name: 'N', type: 'DT_I4', default: '1' }), 'There is no option "default".'],
    [() => pkg.addTask('executeSql', { sql: 'SELECT 1' }), 'There is no option "sql".'],
    [() => pkg.addConnection('Unset', undefined), 'Unset needs a connection string'],
    [() => from.setConnection('Shop'), 'That is not a connection manager.'],
    [() => load('DimCustomer', { mode: 'replace' }), 'There is no option "mode".'],
    [() => pkg.run({ UpTo: '1' }), 'There is no option "UpTo". Choose from set, connections,'],
    [() => pkg.run({ set: { UpTo: 1 } }), "Give the value of UpTo as text: '1'."],
  ];
  for (const [slip, message] of slips) await expect(async () => slip()).rejects.toThrow(message);
  await pkg.save();
  expect((await openPackage(pkg.file)).dataFlow('Data Flow').components).toHaveLength(2);
});

test('an expression or a property that a run would pass over is refused', async () => {
  const { flow, read, load } = start();
  const derive = await flow.add('derivedColumn', { from: await read('customers') });
  const input = derive.input('Input');
  input.setUsageType('region', 'readOnly');
  expect(() => input.setExpression('UPPER(region)', 'region')).toThrow("Call setUsageType with 'readWrite'");
  input.setUsageType('region', 'readWrite');
  input.setExpression('UPPER(region)', 'region');
  expect(() => derive.output('Output').setExpression('customer_id > 3')).toThrow('takes no condition');
  await expect(load('DimCustomer', { properties: { table: 'DimCustomer', key: ['CustomerID'] } })).rejects.toThrow(
    'would ignore "key". Set "mode" to "upsert", or leave it out.',
  );
});

test("validation gives an expression the package's name, as a run does", async () => {
  const { pkg } = start();
  pkg.addTask('foreachFile').setPropertyExpression('folder', '@[System::PackageName]');
  expect(await pkg.validate()).toMatchObject([{ message: expect.stringContaining('There is no folder Test.') }]);
});

test('a run says how many rows went nowhere', async () => {
  const { pkg, flow, read, write } = start();
  const north = (await flow.add('conditionalSplit', { name: 'Split', from: await read('customers') })).addOutput(
    'North',
  );
  north.setExpression('region == "North"');
  await write(north, 'north.csv');
  expect((await pkg.run()).leftOut).toEqual([{ component: 'Split', kind: 'dropped', output: 'Default', rows: 6 }]);
});
