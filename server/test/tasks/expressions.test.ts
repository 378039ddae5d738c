import { mkdirSync, symlinkSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { analyze } from '@millrace/shared/analysis';
import { emptyWorkspace, parsePackage, serialize } from '@millrace/shared/document';
import { exportPackage } from '@millrace/shared/dtsx';
import { dt, unboundedText } from '@millrace/shared/types';
import { expect, test, vi } from 'vitest';
import { previewPackage } from '../../src/jobs/preview-package.ts';
import { Workbenches } from '../../src/resources/workbenches.ts';
import { withDesignValues } from '../../src/variables/design-values.ts';
import { input, into, RunnablePackage } from './package.ts';

/** Loads every CSV file of `in` into a table. Its design-time file is `sample.csv`. */
async function fileLoop() {
  const pack = new RunnablePackage();
  const db = pack.sqlite('CREATE TABLE t (n INT, file TEXT)');
  pack.variable('File', unboundedText, 'sample.csv');
  pack.variable('Name', unboundedText, null, { expression: 'TOKEN(@File, "/", TOKENCOUNT(@File, "/"))' });
  const loop = pack.task('foreachFile', 'Each file', { folder: 'in', files: '*.csv', variables: ['User::File'] });
  pack.task('dataFlow', 'Load', { parent: loop });
  const connection = pack.file('sample.csv', 'n\n7\n');
  const source = await pack.discover(pack.add('flatFileSource', { connection }));
  const named = pack.after(source, 'derivedColumn');
  named.output('Output').addColumn({ name: 'file', expression: '@[User::Name]' });
  const sink = await pack.discover(pack.after(named, 'databaseDestination', { connection: db, table: { name: 't' } }));
  sink.input('Input').autoMap();
  pack.edit.putConnection({ name: 'Orders', kind: 'file', settings: { path: 'C:\\stale.csv' } }, connection);
  pack.edit.setPropertyExpression({ connection }, 'path', '@[User::File]');
  for (const [name, rows] of Object.entries({ 'a10.csv': '3', 'A2.CSV': '1\n2', 'sub/b.csv': '4', 'c.txt': 'x' }))
    pack.write(`in/${name}`, `n\n${rows}\n`);
  return { pack, loop, source, named };
}

test('a loop over files evaluates the path and computed variables on each turn, and adds up the rows', async () => {
  const { pack, loop, source } = await fileLoop();
  pack.edit.setTaskProperty(loop, 'recurse', true);
  // The design-time file need not exist, since the loop replaces it.
  const record = await pack.start({ set: { File: 'gone.csv' } });
  expect(record).toMatchObject({ status: 'succeeded', warnings: [], components: { [source.id]: { rows: 4 } } });
  expect(Object.values(record.rowCounts)).toEqual([4, 4]);
  expect(pack.query('SELECT * FROM t')).toEqual([
    [1, 'A2.CSV'],
    [2, 'A2.CSV'],
    [3, 'a10.csv'],
    [4, 'b.csv'],
  ]);
});

test('a bad file stops the loop by name, and the files before it stay loaded', async () => {
  const { pack, loop, source } = await fileLoop();
  pack.write('in/a3.csv', 'n\n5\nfive\n');
  const record = await pack.start();
  expect(record.error).toMatchObject({ componentId: source.id, taskId: pack.id });
  expect(record.tasks[loop].message).toBe('Stopped at a3.csv, file 2 of 3');
  expect(pack.query('SELECT n FROM t')).toEqual([[1], [2]]);
});

test('a loop warns when no file matches, and neither it nor an expression leaves the allowed folders', async () => {
  const { pack, loop } = await fileLoop();
  const other = new RunnablePackage();
  other.write('private.csv', 'n\n99\n');
  mkdirSync(join(pack.folder, 'empty'));
  symlinkSync(other.folder, join(pack.folder, 'link'));
  pack.variable('Folder');
  pack.edit.setPropertyExpression({ task: loop }, 'folder', '@Folder');
  const start = (Folder) => pack.start({ set: { Folder }, confined: true });
  expect((await start('empty')).warnings[0].message).toBe('Each file: No file in empty matches *.csv.');
  expect((await start('missing')).error.message).toContain('\nEach file: There is no folder missing.');
  for (const folder of [other.folder, 'link'])
    expect((await start(folder)).error.message).toContain('outside the folders');
  pack.edit.setTaskProperty(loop, 'variables', []);
  const escaping = await pack.start({ set: { Folder: 'in', File: join(other.folder, 'private.csv') }, confined: true });
  expect(escaping.error.message).toContain('outside the folders');
  expect(pack.query('SELECT * FROM t')).toEqual([]);
});

test('at design time a value is pending until it is answered, and a preview within a loop uses it', async () => {
  const { pack, source, named } = await fileLoop();
  const { document, edit } = pack;
  const pending = analyze(document, edit.environment);
  expect([pending.diagnostics, pending.components.get(source.id).question]).toEqual([[], undefined]);
  const answered = analyze(document, await withDesignValues(document, edit.environment));
  expect(answered.components.get(source.id).question.connection.settings.path).toBe('sample.csv');

  const job = { document, workspace: emptyWorkspace, scope: pack.scope(), file: 'Main.mill.json', rows: 10 };
  const { signal } = new AbortController();
  const preview = await previewPackage({ ...job, componentId: named.id, output: 'Output' }, new Workbenches(), signal);
  expect(preview.rows).toEqual([['7', 'sample.csv']]);
});

test('a computed variable that fails is reported once, and fails only a task that reads it', async () => {
  const pack = new RunnablePackage();
  pack.variable('Text', unboundedText, 'x');
  pack.variable('Out');
  const number = pack.variable('Number', dt('DT_I4'), null, { expression: '(DT_I4)@Text' });
  pack.variable('Double', dt('DT_I4'), null, { expression: '@Number * 2' });
  const first = pack.task('expression', 'First', { expression: '@Out = "fine"' });
  pack.task('expression', 'Second', { after: first, expression: '@Out = (DT_WSTR,9)@Double' });
  const { diagnostics } = analyze(pack.document, await withDesignValues(pack.document, pack.edit.environment));
  expect(diagnostics).toMatchObject([{ severity: 'warning', place: { variable: number } }]);
  const failed = await pack.start();
  expect(failed.states).toEqual({ First: 'succeeded', Second: 'failed' });
  expect(failed.error.message).toMatch(/^Second failed: Number cannot be computed\./);
  expect((await pack.start({ set: { Text: '21' } })).variables['User::Out']).toBe('42');
  expect((await pack.start({ set: { Number: '5' } })).variables['User::Out']).toBe('10');
});

test('delayed validation lets a task make the table that a later flow reads, by a name from an expression', async () => {
  const pack = new RunnablePackage();
  const connection = pack.sqlite('CREATE TABLE design (n INT)');
  pack.variable('Count', dt('DT_I4'), '0');
  const sql = 'CREATE TABLE "made 1" (n INT); INSERT INTO "made 1" VALUES (1), (2)';
  const flow = pack.task('dataFlow', 'Read', { after: pack.task('executeSql', 'Make', { connection, sql }) });
  const source = await pack.discover(pack.add('databaseSource', { connection, table: { name: 'design' } }));
  pack.after(source, 'rowCount', { variable: 'User::Count' });
  pack.edit.setPropertyExpression({ component: source.id }, 'table', '"[made " + (DT_WSTR,1)1 + "]"');
  expect((await pack.start()).error.message).toMatch(/nothing was run\.\n.*made 1/);
  pack.edit.updateTask(flow, { delayValidation: true });
  expect(await pack.start()).toMatchObject({ status: 'succeeded', variables: { 'User::Count': '2' } });
});

test('an inner variable hides an outer one, and System:: variables tell of the task and the package', async () => {
  vi.stubEnv('USER', undefined);
  const pack = new RunnablePackage({ systemValues: { VersionBuild: '17' } });
  const group = pack.task('sequence', 'Group');
  pack.variable('V', unboundedText, 'outer');
  pack.variable('V', unboundedText, 'inner', { scope: group });
  pack.variable('Seen', unboundedText, null, { namespace: 'Log' });
  const change = pack.task('expression', 'Change', { parent: group, expression: '@V = @V + "!"' });
  const parts = ['@V', '@TaskName', '@PackageName', '(DT_WSTR,9)@VersionBuild', '@[System::UserName]'];
  pack.task('expression', 'Look', { parent: group, after: change, expression: `@Seen = ${parts.join(' + " " + ')}` });
  expect((await pack.start()).variables).toEqual({
    'User::V': 'outer',
    'Log::Seen': `inner! Look Main 17 ${userInfo().username}`,
  });
});

test('digits of a second that a variable cannot keep fail the task, and are cut for one from format 1', async () => {
  const pack = new RunnablePackage();
  pack.variable('At', dt('DT_DBTIMESTAMP'));
  const result = { resultSet: 'singleRow', results: into({ 0: 'At' }) };
  pack.task('executeSql', 'Read', {
    connection: pack.sqlite(''),
    sql: "SELECT '2024-03-01 08:00:00.1234567'",
    ...result,
  });
  expect((await pack.start()).error?.message).toContain('To keep every digit, make it a DT_DBTIMESTAMP2(7).');
  const saved = new RunnablePackage(parsePackage(JSON.stringify({ ...pack.document, formatVersion: 1 })).document);
  saved.sqlite('');
  expect(await saved.start()).toMatchObject({
    variables: { 'User::At': '2024-03-01 08:00:00.123' },
    warnings: [{ message: expect.stringContaining('To keep every digit') }],
  });
});

/** Saves, in the caller's folder, a package that stores its parameter. */
function saveChild(caller, file) {
  const child = new RunnablePackage();
  child.edit.putParameter({ name: 'N', type: dt('DT_I4'), value: null, required: true });
  const connection = child.edit.putConnection({ name: 'Db', kind: 'sqlite', settings: { path: '../db.sqlite' } });
  const parameters = [{ ...input(''), variable: '$Package::N' }];
  child.task('executeSql', 'Store', { connection, sql: 'INSERT INTO t VALUES (?)', parameters });
  caller.write(file, serialize(child.document));
}

test('a called package takes its bound parameters, has its own relative paths, and joins the record', async () => {
  const pack = new RunnablePackage();
  pack.sqlite('CREATE TABLE t (n INT PRIMARY KEY)');
  saveChild(pack, 'sub/Child.mill.json');
  pack.variable('Text', unboundedText, '5');
  const call = pack.task('executePackage', 'Call', { package: 'sub/Child.dtsx' });
  expect((await pack.start()).error.message).toContain('In Child.mill.json: N is required, and has no value.');
  pack.edit.setTaskProperty(call, 'bindings', [{ parameter: 'M', variable: 'User::Text' }]);
  expect((await pack.start()).error.message).toContain('\nCall: The package has no parameter M. It has N.');
  pack.edit.setTaskProperty(call, 'bindings', [{ parameter: 'N', variable: 'User::Text' }]);
  expect(Object.values((await pack.start({ confined: true })).tasks)).toMatchObject([
    { name: 'Call', depth: 0, state: 'succeeded' },
    { name: 'Store', depth: 1, state: 'succeeded' },
  ]);
  expect(pack.query('SELECT n FROM t')).toEqual([[5]]);
  expect((await pack.start()).error.message).toMatch(/^Call failed: In Child.mill.json: Store failed: UNIQUE/);
});

test('a called package may be a .dtsx file', async () => {
  const [pack, child] = [new RunnablePackage(), new RunnablePackage()];
  child.edit.putParameter({ name: 'N', type: dt('DT_I4'), value: '1' });
  child.variable('Twice', dt('DT_I4'), '0');
  child.task('expression', 'Double', { expression: '@[User::Twice] = @[$Package::N] * 2' });
  pack.write('Child.dtsx', exportPackage(child.document, { name: 'Child', environment: child.edit.environment }).text);
  pack.variable('N', dt('DT_I4'), '21');
  pack.task('executePackage', 'Call', { package: 'Child.dtsx', bindings: [{ parameter: 'N', variable: 'User::N' }] });
  expect(Object.values((await pack.start()).tasks)).toMatchObject([{ name: 'Call' }, { message: 'User::Twice = 42' }]);
});

test('a package may not call itself through another, nor one outside the allowed folders', async () => {
  const pack = new RunnablePackage();
  const call = pack.task('executePackage', 'Call', { package: 'Main.mill.json' });
  pack.save('Other.mill.json');
  pack.edit.setTaskProperty(call, 'package', 'Other.mill.json');
  pack.save('Main.mill.json');
  expect((await pack.start()).error.message).toContain('even through others: Main → Other → Main.');
  pack.edit.setTaskProperty(call, 'package', join(new RunnablePackage().folder, 'Any.mill.json'));
  expect((await pack.start({ confined: true })).error.message).toContain('outside the folders');
});
