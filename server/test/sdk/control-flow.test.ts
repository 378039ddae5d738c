import Database from 'libsql';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createPackage, openPackage } from '../../src/sdk/index.ts';
import { folderWith } from '../ssis/files.ts';

function start(options = {}) {
  const folder = folderWith();
  const pkg = createPackage(folder.path('Test.mill.json'), options);
  function database(name) {
    const opened = new Database(folder.path(name));
    opened.exec('CREATE TABLE IF NOT EXISTS t (v TEXT NOT NULL)');
    const values = opened.prepare('SELECT v FROM t').raw().all().flat();
    opened.close();
    return { url: `sqlite:${folder.path(name)}`, values };
  }
  const connection = pkg.addConnection('Db', database('a.db').url);
  const sql = (owner, name, text, more = {}) =>
    owner.addTask('executeSql', { name, connection, ...more, properties: { sql: text, ...more.properties } });
  const saved = () => pkg.save().then(() => folder.read('Test.mill.json'));
  return { folder, pkg, connection, database, sql, saved };
}

const insert = (value) => `INSERT INTO t VALUES (${value})`;
const statesOf = ({ tasks }) => Object.fromEntries(tasks.map(({ name, state }) => [name, state]));

test.each([
  [{}, ['started', 'ended', 'started', 'ended']],
  [{ maxConcurrentExecutables: 2 }, ['started', 'started', 'ended', 'ended']],
])('with %j, two free tasks go %j', async (options, order) => {
  const { pkg, sql } = start(options);
  for (const name of ['A', 'B']) sql(pkg, name, 'SELECT 1');
  const kinds = [];
  await pkg.run({ onEvent: ({ kind, path }) => path.length > 0 && order.includes(kind) && kinds.push(kind) });
  expect(kinds).toEqual(order);
});

test('an error limit and an OR constraint let a package go on', async () => {
  const { pkg, sql } = start({ maxErrors: 2 });
  const after = [sql(pkg, 'Bad', insert('NULL')), sql(pkg, 'Good', insert(1))];
  sql(pkg, 'Any', insert(2), { after, waitsFor: 'any' });
  sql(pkg, 'All', insert(3), { after });
  expect(statesOf(await pkg.run())).toEqual({ Bad: 'failed', Good: 'succeeded', Any: 'succeeded', All: 'skipped' });
});

test('an Object variable feeds a loop, whose own variable is computed, and the events name the turns', async () => {
  const { pkg, sql, database } = start();
  const rows = pkg.addVariable({ name: 'Rows', type: 'Object' });
  const read = sql(pkg, 'Read', 'SELECT 1 UNION SELECT 2', { properties: { resultSet: 'full', resultVariable: rows } });
  const loop = pkg.addTask('foreachRow', { name: 'Each', after: read });
  const n = loop.addVariable({ name: 'N', type: 'DT_I4', value: '0' });
  const twice = loop.addVariable({ name: 'Twice', type: 'DT_I4', expression: `@[${n}] * 2` });
  loop.configure({ properties: { source: rows, columns: [{ column: '0', variable: n }] } });
  sql(loop, 'Store', insert('?'), { properties: { parameters: [{ variable: twice, direction: 'input' }] } });
  const paths = [];
  await pkg.run({ onEvent: ({ kind, path }) => kind === 'started' && path.length > 2 && paths.push(path) });
  expect(database('a.db').values).toEqual(['2', '4']);
  expect(paths).toEqual([0, 1].map(() => ['Each', expect.any(String), 'Store']));
  expect(paths[0][1]).not.toBe(paths[1][1]);
});

test("a called package hands a value back through its caller's variable", async () => {
  const { pkg, folder } = start();
  const child = createPackage(folder.path('Child.mill.json'));
  child.addVariable({ name: 'N', type: 'DT_I4', value: '0', fromCaller: true });
  child.addTask('expression', { properties: { expression: '@N = @N + 1' } });
  await child.save();
  const n = pkg.addVariable({ name: 'N', type: 'DT_I4', value: '41' });
  pkg.addTask('executePackage', { properties: { package: 'Child.mill.json' } });
  expect((await pkg.run()).variables[n]).toBe('42');
});

test('a password, as a sensitive parameter or for a connection, is neither saved nor heard', async () => {
  const { pkg, sql, saved } = start();
  expect(() => pkg.addParameter({ name: 'Key', type: 'DT_WSTR(20)', sensitive: true, value: 'hunter22' })).toThrow(
    'keeps no value',
  );
  pkg.addParameter({ name: 'Key', type: 'DT_WSTR(20)', sensitive: true, required: true });
  pkg.addConnection('Pg', { kind: 'postgres', settings: { host: '127.0.0.1', port: 9 }, password: 'hunter22' });
  sql(pkg, 'Leak', 'SELECT * FROM hunter22', { delayValidation: true });
  expect(await saved()).not.toMatch(/"(value|password)": "hunter22"/);
  await expect(pkg.run()).rejects.toThrow('Key');
  const onEvent = vi.fn();
  await expect(pkg.run({ set: { Key: 'hunter22' }, onEvent })).rejects.toThrow('Leak');
  expect(JSON.stringify(onEvent.mock.calls)).toMatch(/no such table/);
  expect(JSON.stringify(onEvent.mock.calls)).not.toContain('hunter22');
});

test('columns are read, and a package is validated, where its configurations and expressions lead', async () => {
  const configurations = [
    {
      name: 'Place',
      kind: 'environment',
      source: 'SDK_TEST_DB',
      target: '\\Package.Variables[User::Db].Properties[Value]',
    },
  ];
  const { pkg, folder, database } = start({ configurations });
  const place = pkg.addVariable({ name: 'Db', type: 'DT_WSTR(999)', value: 'sqlite:missing.db' });
  const connection = pkg.addConnection('Far', 'sqlite:missing.db', {
    expressions: { connectionString: `@[${place}]` },
  });
  const codes = async () => (await pkg.validate()).map(({ code }) => code);
  expect(await codes()).toEqual([expect.stringContaining('configuration')]);

  vi.stubEnv('SDK_TEST_DB', database('b.db').url);
  onTestFinished(() => void vi.unstubAllEnvs());
  const flow = pkg.addDataFlow();
  const from = await flow.add('databaseSource', {
    connection,
    properties: { accessMode: 'sql' },
    expressions: { sql: '"SELECT v AS w FROM t"' },
  });
  await flow.add('flatFileDestination', {
    from,
    connection: pkg.addConnection('Out', { file: folder.path('out.csv') }),
  });
  expect(await codes()).toEqual([]);
  await pkg.run();
  expect(folder.read('out.csv').trim()).toBe('w');
});

describe('a run', () => {
  test('is redirected for that run alone', async () => {
    const { pkg, sql, database, saved } = start();
    sql(pkg, 'Store', insert(1));
    const before = await saved();
    await pkg.run({ connections: { Db: database('b.db').url }, memory: '500MB' });
    expect([database('a.db').values, database('b.db').values]).toEqual([[], ['1']]);
    expect(await saved()).toBe(before);
  });

  test('is resumed by the same program, run again, and by one that opens the saved package', async () => {
    const { folder, database } = start();
    function program(second, third) {
      const pkg = createPackage(folder.path('Again.mill.json'));
      const connection = pkg.addConnection('Db', database('a.db').url);
      let after = [];
      for (const value of [1, second, third])
        after = pkg.addTask('executeSql', { connection, after, properties: { sql: insert(value) } });
      return pkg;
    }
    await expect(program('NULL', 'NULL').run()).rejects.toThrow('NOT NULL');
    await expect(program(2, 'NULL').run({ resume: true })).rejects.toThrow('NOT NULL');
    await program(2, 3).save();
    await (await openPackage(folder.path('Again.mill.json'))).run({ resume: true });
    expect(database('a.db').values).toEqual(['1', '2', '3']);
  });

  test('is cancelled by a listener that throws, and rejects with its error', async () => {
    const { pkg, sql, database } = start();
    sql(pkg, 'Second', insert(2), { after: sql(pkg, 'First', insert(1)) });
    const onEvent = ({ kind, path }) => {
      if (kind === 'ended' && path[0] === 'First') throw new RangeError('Enough');
    };
    await expect(pkg.run({ onEvent })).rejects.toThrow(new RangeError('Enough'));
    expect(database('a.db').values).toEqual(['1']);
  });

  test('tells of rows and of what it has saved', async () => {
    const { pkg, folder, connection } = start();
    folder.write('in.csv', 'v\na\nb\n');
    const flow = pkg.addDataFlow('Load');
    const from = await flow.add('flatFileSource', {
      connection: pkg.addConnection('In', { file: folder.path('in.csv') }),
      properties: { header: true },
    });
    await flow.add('databaseDestination', { name: 'T', connection, properties: { table: 't' }, from });
    const events = [];
    await pkg.run({ onEvent: (event) => events.push(event) });
    expect(events.findLast(({ kind }) => kind === 'rows')).toMatchObject({ path: ['Load'], rows: { T: 2 } });
    expect(events.filter(({ kind }) => kind === 'saved')).toMatchObject([{ path: ['Load'], target: 't in Db' }]);
  });

  test.each([
    [{ memory: 'lots' }, "such as '1GB'"],
    [{ connections: { Dbb: 'sqlite:x.db' } }, 'There is no connection named Dbb. The package has Db.'],
    [{ resume: { redo: [] } }, 'Choose from repeat and skip'],
  ])('with %j is refused', async (options, message) => {
    await expect(start().pkg.run(options)).rejects.toThrow(message);
  });
});

test('a call that is refused changes nothing', async () => {
  const { pkg, sql, connection, saved } = start();
  const [task, box] = [sql(pkg, 'A', 'SELECT 1'), pkg.addTask('sequence', { name: 'Box' })];
  const file = pkg.addConnection('File', { file: 'f.csv' });
  const before = await saved();
  const slips = [
    [() => task.configure({ disabled: true, maxErrors: -1 }), 'whole number'],
    [() => task.configure({ name: 'B', expressions: { nope: '1' } }), 'No expression can set "nope"'],
    [() => task.addTask('sequence'), 'cannot hold other tasks'],
    [() => box.addTask('sequence', { after: task }), 'not in the same container'],
    [() => pkg.addTask('sequence', { retry: { times: 1, seconds: 1 } }), 'only tasks are tried again'],
    [() => pkg.addEventHandler('OnErr'), 'Choose from OnError'],
    [() => pkg.addEventHandler('OnError', { propogate: false }), 'There is no option "propogate"'],
    [() => pkg.configure({ disabled: true, configurations: [{ name: 'C', kind: 'xml', source: 'c' }] }), 'kind'],
    [() => pkg.addPrecedenceConstraint(task, box, { evaluation: 'either' }), 'needs an expression'],
    [() => pkg.removePrecedenceConstraint(task, box), 'Box does not wait for A'],
    [() => pkg.addVariable({ name: 'V', type: 'Object', value: '1' }), 'no value'],
    [() => pkg.addVariable({ name: 'V', type: 'DT_I4', readOnly: 'yes' }), 'readOnly'],
    [() => pkg.addConnection('X', { kind: 'sqlite', settings: { file: 'x' } }), 'There is no property "file"'],
    [() => file.configure({ retainSameConnection: true }), 'not a database'],
    [() => connection.remove(), 'still used by A'],
  ];
  for (const [slip, message] of slips) expect(slip, message).toThrow(message);
  expect(await saved()).toBe(before);
});

test('what was added can be found, changed and removed', async () => {
  const { pkg, sql, saved } = start();
  const before = await saved();
  pkg.addVariable({ name: 'N', type: 'DT_I4' });
  pkg.addParameter({ name: 'P', type: 'DT_I4' });
  const boxes = ['One', 'Two'].map((name) => pkg.addTask('sequence', { name }));
  for (const box of boxes)
    sql(box, 'A', 'SELECT ?', {
      disabled: true,
      properties: { parameters: [{ variable: 'User::N', direction: 'input' }] },
    });
  boxes[0].addEventHandler('OnError').addTask('sequence', { name: 'Within' });
  pkg.addPrecedenceConstraint(...boxes);
  pkg.addNote('Hello');

  expect(() => pkg.task('A')).toThrow('several');
  const task = pkg.task('Two').task('A');
  pkg.variable('N').configure({ name: 'M' });
  expect([task.settings, task.properties.parameters[0].variable]).toEqual([{ disabled: true }, 'User::M']);
  task.configure({ parent: null, disabled: undefined });
  expect([task.settings, pkg.tasks.map(({ name }) => name)]).toEqual([{}, ['A', 'One', 'Two']]);
  expect(boxes[0].eventHandler('OnError').tasks.map(({ name }) => name)).toEqual(['Within']);

  pkg.removePrecedenceConstraint(...boxes);
  for (const each of [...pkg.tasks, ...pkg.notes, pkg.variable('User::M'), pkg.parameter('P')]) each.remove();
  expect(await saved()).toBe(before);
});
