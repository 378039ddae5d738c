import { dt } from '@millrace/shared/types';
import { expect, onTestFinished, test } from 'vitest';
import { onDatabases, onEveryDatabase } from '../connectors/targets.ts';
import { input, into } from './package.ts';
import { trailing } from './trail.ts';

/** `over` adds a loop whose turns each add the variables A and B to the trail. */
function looping() {
  const parts = trailing();
  const { pack, say } = parts;
  for (const name of ['A', 'B']) pack.variable(name, undefined, '');
  for (const name of ['Held', 'Inner']) pack.variable(name, undefined, null, { isObject: true });
  const over = (kind, options) => {
    const parent = pack.task(kind, undefined, options);
    say('Say', 'REPLACENULL(@A, "null") + REPLACENULL(@B, "null")', { parent });
    return parent;
  };
  const holding = (value) =>
    pack.task('scriptTask', 'Fill', { readWriteVariables: ['User::Held'], script: `variables.User.Held = ${value};` });
  const querying = (connection, sql) =>
    pack.task('executeSql', 'Query', { connection, sql, resultSet: 'full', resultVariable: 'User::Held' });
  return { ...parts, over, holding, querying, source: 'User::Held' };
}

test('Foreach Item gives each column to its variable, in the type of that variable', async () => {
  const { pack, over, run } = looping();
  pack.variable('Big', dt('DT_I8'), '0');
  const items = [
    ['a', '1'],
    ['b', '9223372036854775807'],
  ];
  const loop = over('foreachItem', { items, columns: into({ 0: 'A', 1: 'Big' }) });
  const record = await run();
  expect(record).toMatchObject({ trail: 'a b', variables: { 'User::Big': '9223372036854775807' } });
  expect(record.tasks[loop].message).toBe('2 items');

  pack.edit.setTaskProperty(loop, 'items', [['a', '1.5']]);
  expect((await run()).error.message).toContain('User::Big is a DT_I8, and cannot hold "1.5"');
  pack.edit.setTaskProperty(loop, 'items', [...items, ['c']]);
  expect(pack.problems()).toMatchObject([{ message: 'Item 3 has no column 1. It has only column 0.' }]);
});

test.each([
  ['["x", 2, true, null, 3n]', { 0: 'A' }, 'x 2 true null 3'],
  ['[["a", 1], ["b", 2]]', { 0: 'A', 1: 'B' }, 'a1 b2'],
  ['[{ id: 1, name: "a" }, { name: "b", id: 2 }]', { NAME: 'A', id: 'B' }, 'a1 b2'],
  ['[]', { 0: 'A' }, ''],
])('Foreach Value turns through %s', async (list, columns, trail) => {
  const { over, holding, source, run } = looping();
  over('foreachValue', { after: holding(list), source, columns: into(columns) });
  expect(await run()).toMatchObject({ status: 'succeeded', trail });
});

test('a list within a list goes into an Object variable, for an inner loop', async () => {
  const { pack, over, holding, source, run } = looping();
  const after = holding('[{ name: "a", sizes: [1, 2] }, { name: "b", sizes: [3] }]');
  const parent = pack.task('foreachRow', 'Outer', { after, source, columns: into({ name: 'A', sizes: 'Inner' }) });
  over('foreachValue', { parent, source: 'User::Inner', columns: into({ 0: 'B' }) });
  expect((await run()).trail).toBe('a1 a2 b3');
});

test('Foreach Value takes the values of a result set row by row, and names a variable that holds no list', async () => {
  const { pack, over, querying, holding, source, run } = looping();
  const loop = over('foreachValue', { source, columns: into({ 0: 'A' }) });
  pack.link(holding('"text"'), loop);
  expect((await run()).error.message).toContain('User::Held holds no result set or list.');
  const query = querying(pack.sqlite(''), 'VALUES (1, 2), (3, 4)');
  pack.link(
    Object.keys(pack.document.tasks).find((id) => pack.document.tasks[id].name === 'Fill'),
    query,
  );
  pack.link(query, loop);
  expect((await run()).trail).toBe('1 2 3 4');
});

test.each(['foreachItem', 'foreachValue', 'foreachTable'])('%s is told when nothing reads its variable', (kind) => {
  const { pack, step, source } = looping();
  const settings = {
    foreachItem: { items: [['a']] },
    foreachValue: { source },
    foreachTable: { connection: pack.sqlite('') },
  };
  const parent = pack.task(kind, 'Loop', { ...settings[kind], columns: into({ 0: 'A' }) });
  step('Other', { parent });
  expect(pack.codes()).toEqual(['loop-variable-unread']);
  pack.task('scriptTask', 'Read', { parent, readOnlyVariables: ['User::A'] });
  expect(pack.codes()).not.toContain('loop-variable-unread');
});

test('a resumed Foreach Table keeps the list that the first run made', async () => {
  const { pack } = looping();
  const connection = pack.sqlite(
    "CREATE TABLE b (x); CREATE TABLE c (x); CREATE TABLE done (what CHECK (what <> 'c'))",
  );
  const parent = pack.task('foreachTable', 'Loop', { connection, columns: into({ TABLE_NAME: 'A' }) });
  pack.task('executeSql', 'Note', { parent, connection, sql: 'INSERT INTO done VALUES (?)', parameters: [input('A')] });
  expect((await pack.start()).status).toBe('failed');
  pack.sqlite("DROP TABLE done; CREATE TABLE done (what); INSERT INTO done VALUES ('b'); CREATE TABLE a (x)");
  expect((await pack.start({ resume: {} })).status).toBe('succeeded');
  expect(pack.query('SELECT what FROM done').flat()).toEqual(['b', 'c', 'done']);
});

test('Foreach Table lists the sheets of a workbook, and refuses its columns by name', async () => {
  const { pack, over, run } = looping();
  const connection = pack.file('book.xlsx');
  const flow = pack.task('dataFlow', 'Write');
  pack.after(pack.rows({ id: dt('DT_I4') }, [[1]]), 'excelDestination', { connection, sheet: 'North' });
  const loop = over('foreachTable', { after: flow, connection, columns: into({ 2: 'A' }) });
  expect((await run()).trail).toBe('North');
  pack.edit.setTaskProperty(loop, 'collection', 'Columns');
  expect(pack.problems()[0].message).toContain('only the sheets of a workbook, and not its columns');
});

onEveryDatabase((target) => {
  test('Foreach Table lists tables, views and columns within its restrictions', async () => {
    const { table, sql } = await target.table('id int, label int', 'loops');
    const view = `${table.name}v`;
    await target.execute(`CREATE VIEW ${view} AS SELECT id FROM ${sql}`);
    onTestFinished(() => target.execute(`DROP VIEW ${view}`));
    const { pack, over, run } = looping();
    pack.variable('Wanted', undefined, table.name.toUpperCase());
    const loop = over('foreachTable', { connection: pack.connect(target) });
    async function listed(collection, restrictions, columns = { TABLE_NAME: 'A', 3: 'B' }) {
      for (const [name, value] of Object.entries({ collection, restrictions, columns: into(columns) }))
        pack.edit.setTaskProperty(loop, name, value);
      const { trail, error } = await run();
      return error?.message ?? trail;
    }
    const named = { column: 'TABLE_NAME', variable: 'User::Wanted' };
    expect(await listed('Tables', [named])).toBe(`${table.name}BASE TABLE`);
    expect(await listed('Tables', [named, { column: 'TABLE_TYPE', value: 'TABLE' }])).toBe(`${table.name}BASE TABLE`);
    expect(await listed('Tables', [named, { column: 'TABLE_TYPE', value: 'VIEW' }])).toBe('');
    expect(await listed('Tables', [named, { column: 'TABLE_SCHEMA', value: 'elsewhere' }])).toBe('');
    expect(await listed('Columns', [named], { COLUMN_NAME: 'A' })).toBe('id label');
    expect(await listed('Views', [{ column: 'TABLE_NAME', value: view }], { 2: 'A' })).toBe(view);
    expect(await listed('Views', [])).toContain('The list of views has no column 3.');
  });

  test("Foreach Row takes the first result's rows, those of all, or each result whole", async () => {
    const { pack, over, querying, source, run } = looping();
    const after = querying(pack.connect(target), 'SELECT 1 AS n UNION ALL SELECT 2; SELECT 0 AS other, 3 AS n');
    const loop = over('foreachRow', { after, source, columns: into({ n: 'A' }) });
    expect((await run()).trail).toBe('1 2');
    pack.edit.setTaskProperty(loop, 'mode', 'allRows');
    expect((await run()).trail).toBe('1 2 3');
    pack.edit.updateTask(loop, { disabled: true });
    const parent = pack.task('foreachRow', 'Whole', { after, source, mode: 'tables', columns: into({ 0: 'Inner' }) });
    over('foreachRow', { parent, source: 'User::Inner', columns: into({ 0: 'B' }) });
    expect((await run()).trail).toBe('1 2 0');
  });

  test('an XML result is joined from its pieces, within a root', async () => {
    const { pack, run } = looping();
    const sql = "SELECT '<a>1' AS x UNION ALL SELECT '</a><a/>'";
    const id = pack.task('executeSql', 'Xml', {
      connection: pack.connect(target),
      sql,
      resultSet: 'xml',
      xmlVariable: 'User::A',
    });
    expect((await run()).variables['User::A']).toBe('<ROOT><a>1</a><a/></ROOT>');
    pack.edit.setTaskProperty(id, 'sql', 'SELECT 1 AS x');
    expect((await run()).error.message).toContain('The result is not XML.');
    pack.edit.setTaskProperty(id, 'xmlVariable', 'User::Zero');
    expect(pack.codes()).toEqual(['variable-type']);
  });
});

onDatabases(['sqlserver'], (target) => {
  test('FOR XML goes into an Object variable, from which a script reads it', async () => {
    const { pack, run } = looping();
    const sql = "SELECT 'a<b' AS name FOR XML RAW";
    const after = pack.task('executeSql', 'Xml', {
      connection: pack.connect(target),
      sql,
      resultSet: 'xml',
      xmlVariable: 'User::Held',
    });
    const lists = { readOnlyVariables: ['User::Held'], readWriteVariables: ['User::A'] };
    pack.task('scriptTask', 'Read', { after, ...lists, script: 'variables.User.A = variables.User.Held;' });
    expect((await run()).variables['User::A']).toBe('<ROOT><row name="a&lt;b"/></ROOT>');
  });
});
