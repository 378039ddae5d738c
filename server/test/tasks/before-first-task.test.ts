import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { dt, unboundedText } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { validateFiles } from '../../src/preflight/validate-files.ts';
import { input, RunnablePackage } from './package.ts';

const int = dt('DT_I4');

/** A package whose first task empties a table. */
class Emptying extends RunnablePackage {
  db = this.sqlite('CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1)');
  last = this.task('executeSql', 'Empty', { connection: this.db, sql: 'DELETE FROM t' });

  next(kind, name, properties = {}) {
    this.last = this.task(kind, name, { after: this.last, ...properties });
    return this.last;
  }

  sql = (sql, rest = {}) => this.next('executeSql', `SQL ${this.last}`, { connection: this.db, sql, ...rest });

  /** Saves a package beside this one, and calls it. */
  call(design, bindings = {}) {
    const child = new RunnablePackage();
    child.folder = this.folder;
    design(child);
    child.save('Child.mill.json');
    const bound = Object.entries(bindings).map(([parameter, name]) => ({ parameter, variable: `User::${name}` }));
    return this.next('executePackage', 'Call', { package: 'Child.mill.json', bindings: bound });
  }

  async findings(options = {}, files = ['Main.mill.json']) {
    this.save('Main.mill.json');
    const paths = files.map((file) => join(this.folder, file));
    const found = [];
    for await (const { diagnostics } of validateFiles(paths, options)) found.push(...diagnostics);
    return found.map(({ severity, code }) => `${severity} ${code}`);
  }
}

async function expectRefused(pack, code, message, { offline = false } = {}) {
  const run = await pack.start();
  expect(pack.query('SELECT id FROM t')).toEqual([[1]]);
  expect(run.error.message).toMatch(message);
  expect(await pack.findings()).toEqual([`error ${code}`]);
  expect(await pack.findings({ offline: true })).toEqual(offline ? [`error ${code}`] : []);
}

async function expectToRun(pack, findings = [], options = {}) {
  expect(await pack.findings(options)).toEqual(findings);
  const { status, error } = await pack.start(options);
  expect({ status, error }).toEqual({ status: 'succeeded' });
}

const copyFile = async (pack, from, to) => {
  const source = await pack.discover(pack.add('flatFileSource', { connection: pack.file(from, 'id\n1\n') }));
  pack.after(source, 'flatFileDestination', { connection: pack.file(to) });
  return source;
};

const counting = (pack, name) => {
  pack.variable('Sum', int, '0');
  return { expression: `@[User::Sum] = @[${name}] + 1` };
};

describe('a called package', () => {
  it('must exist', async () => {
    const pack = new Emptying();
    pack.call(() => {});
    pack.next('executePackage', 'Call another', { package: 'Gone.mill.json' });
    await expectRefused(pack, 'package-missing', /Call another: There is no package .*Gone/, { offline: true });
  });

  it('must have the parameter that is bound, of a type that holds the value', async () => {
    const pack = new Emptying();
    pack.variable('Region', unboundedText, 'north');
    const call = pack.call((child) => child.edit.putParameter({ name: 'Size', type: int, value: '1' }), {
      Area: 'Region',
    });
    await expectRefused(pack, 'parameter-binding', /no parameter Area. It has Size/, { offline: true });
    pack.edit.setTaskProperty(call, 'bindings', [{ parameter: 'Size', variable: 'User::Region' }]);
    await expectRefused(pack, 'parameter-binding', /Size is a DT_I4, and cannot hold "north"/, { offline: true });
  });

  it('must be valid itself', async () => {
    const pack = new Emptying();
    pack.call((child) => child.task('expression', 'Sum', { expression: '@Nothing = 1' }));
    await expectRefused(pack, 'package-invalid', /In Child.mill.json: Sum: Nothing does not exist/, { offline: true });
  });

  it('must find its tables, unless an earlier task could create them', async () => {
    const pack = new Emptying();
    const call = pack.call((child) => {
      child.task('dataFlow', 'Read');
      child
        .table('source', 'later', { id: dt('DT_I8') })
        .output('Output')
        .setDropsRows(true);
    });
    await expectRefused(pack, 'package-invalid', /In Child.mill.json: .*later/);
    pack.link(pack.task('executeSql', 'Make', { connection: pack.db, sql: 'CREATE TABLE later (id INTEGER)' }), call);
    await expectToRun(pack);
  });

  it('must find its files, unless it is in a loop, which may make no turn', async () => {
    const pack = new Emptying();
    const child = new RunnablePackage();
    child.folder = pack.folder;
    child.task('dataFlow', 'Copy');
    await copyFile(child, 'in/orders.csv', 'out.csv');
    child.save('Child.mill.json');
    rmSync(join(pack.folder, 'in/orders.csv'));
    const loop = pack.next('foreachFile', 'If there', { folder: 'in', files: 'orders.csv' });
    const call = pack.task('executePackage', 'Call', { package: 'Child.mill.json' });
    await expectRefused(pack, 'package-invalid', /There is no file in\/orders.csv/);
    pack.edit.setTaskParent(call, loop);
    await expectToRun(pack);
  });

  it('must be given its required parameters, even by a variable that only gets its value in the run', async () => {
    const pack = new Emptying();
    pack.write('in/a.csv', '');
    pack.variable('Folder', unboundedText, 'nowhere');
    pack.next('expression', 'Choose', { expression: '@Folder = "in"' });
    const call = pack.call((child) => {
      child.edit.putParameter({ name: 'Folder', type: unboundedText, value: null, required: true });
      child.edit.setPropertyExpression({ task: child.task('foreachFile', 'Loop') }, 'folder', '@[$Package::Folder]');
    });
    await expectRefused(pack, 'package-invalid', /Folder is required/, { offline: true });
    pack.edit.setTaskProperty(call, 'bindings', [{ parameter: 'Folder', variable: 'User::Folder' }]);
    await expectToRun(pack);
    expect(await pack.findings({}, ['Child.mill.json'])).toContain('error parameter-required');
    expect(await pack.findings({}, ['Child.mill.json', 'Main.mill.json'])).toEqual(['warning expression-failed']);
  });
});

describe('Execute SQL', () => {
  it('must parse, in the task, a variable or a file', async () => {
    const pack = new Emptying();
    const wrong = 'SELECT 1\nGO\nSELEC 2';
    const task = pack.sql(wrong);
    const message = /starts on line 3: SQLite says: near "SELEC": syntax error/;
    await expectRefused(pack, 'sql-invalid', message);
    pack.variable('Sql', unboundedText, wrong);
    pack.edit.setTaskProperty(task, 'sqlVariable', 'User::Sql');
    pack.edit.setTaskProperty(task, 'sqlSource', 'variable');
    await expectRefused(pack, 'sql-invalid', message);
    pack.edit.setTaskProperty(task, 'sqlFile', pack.file('load.sql'));
    pack.edit.setTaskProperty(task, 'sqlSource', 'file');
    await expectRefused(pack, 'sql-invalid', /There is no file .*load.sql/);
    pack.write('load.sql', wrong);
    await expectRefused(pack, 'sql-invalid', message);
  });

  it('must reach its database', async () => {
    const pack = new Emptying();
    const connection = pack.edit.putConnection({ name: 'Other', kind: 'sqlite', settings: { path: 'gone.db' } });
    pack.sql('SELECT 1', { connection });
    await expectRefused(pack, 'connection-failed', /gone.db does not exist/);
  });

  it('is not judged by a text that an earlier task replaces', async () => {
    const pack = new Emptying();
    pack.variable('Sql', unboundedText, 'to be set');
    pack.next('expression', 'Write', { expression: '@Sql = "SELECT 1"' });
    pack.sql('', { sqlSource: 'variable', sqlVariable: 'User::Sql' });
    pack.edit.setPropertyExpression({ task: pack.sql('to be set') }, 'sql', '@Sql');
    await expectToRun(pack);
  });
});

describe("a Foreach File's folder", () => {
  it('must exist, unless an earlier data flow writes into it', async () => {
    const pack = new Emptying();
    pack.next('dataFlow', 'Elsewhere');
    await copyFile(pack, 'ids.csv', 'other/ids.csv');
    const loop = pack.next('foreachFile', 'Loop', { folder: 'inbox' });
    pack.next('dataFlow', 'Too late');
    await copyFile(pack, 'late.csv', 'inbox/late.csv');
    await expectRefused(pack, 'folder-missing', /Loop: There is no folder inbox/);
    pack.link(pack.task('dataFlow', 'Fill'), loop);
    await copyFile(pack, 'more.csv', 'inbox/today/more.csv');
    await expectToRun(pack);
  });

  it('is the one that --set gives', async () => {
    const pack = new Emptying();
    pack.write('inbox/a.csv', '');
    pack.variable('Folder', unboundedText, 'gone');
    pack.edit.setPropertyExpression({ task: pack.next('foreachFile', 'Loop') }, 'folder', '@Folder');
    await expectRefused(pack, 'folder-missing', /There is no folder gone/);
    await expectToRun(pack, [], { set: { Folder: 'inbox' } });
    await expect(pack.findings({ set: { Foldr: 'inbox' } })).rejects.toThrow('variable named Foldr');
  });
});

describe('a starting value', () => {
  it.each([
    ['abc', int, 'value-invalid'],
    ['31/12/2024', dt('DT_DBDATE'), 'value-invalid'],
    ['3000000000', int, 'value-out-of-range'],
  ])('of %s must fit its type', async (value, type, code) => {
    const pack = new Emptying();
    pack.variable('Given', type, value);
    pack.sql('INSERT INTO t VALUES (?)', { parameters: [input('Given')] });
    await expectRefused(pack, code, /User::Given .*DT_/, { offline: true });
  });

  it('is only a warning where nothing reads it before it is replaced', async () => {
    const pack = new Emptying();
    pack.variable('Given', int, 'abc');
    pack.variable('Unread', int, '');
    pack.next('expression', 'Set', { expression: '@Given = 1' });
    pack.next('expression', 'Add', counting(pack, 'User::Given'));
    await expectToRun(pack, ['warning value-invalid', 'warning value-invalid']);
  });

  it.each([null, ' '])('of %j will not do for a required parameter', async (value) => {
    const pack = new Emptying();
    pack.edit.putParameter({ name: 'Region', type: unboundedText, value, required: true });
    await expectRefused(pack, 'parameter-required', /Region is required.*--set Region=VALUE/, { offline: true });
    await expectToRun(pack, [], { set: { Region: 'north' } });
  });
});

describe('a task that a run may do without', () => {
  const missing = (pack) => pack.next('executePackage', 'Call', { package: 'Gone.mill.json' });

  it('is not checked while it is disabled', async () => {
    const pack = new Emptying();
    pack.edit.updateTask(missing(pack), { disabled: true });
    await expectToRun(pack);
  });

  it('gives a warning behind a condition, or with its outcome forced', async () => {
    const pack = new Emptying();
    const first = pack.last;
    pack.edit.updateTask(missing(pack), { forcedOutcome: 'success' });
    pack.link(first, pack.task('executeSql', 'Wrong', { connection: pack.db, sql: 'SELEC' }), {
      evaluation: 'both',
      expression: '1 > 2',
    });
    await expectToRun(pack, ['warning package-missing', 'warning sql-invalid']);
  });

  it('is left until it starts under DelayValidation', async () => {
    const pack = new Emptying();
    pack.edit.updateTask(missing(pack), { delayValidation: true });
    expect(await pack.findings()).toEqual(['warning package-missing']);
    expect((await pack.start()).states).toEqual({ Empty: 'succeeded', Call: 'failed' });
  });
});

describe("a loop's variable that nothing reads", () => {
  async function looping(variables) {
    const pack = new Emptying();
    const loop = pack.next('foreachFile', 'Loop', { folder: 'in', files: '*.csv', variables });
    pack.task('dataFlow', 'Load', { parent: loop });
    const source = await pack.discover(pack.add('flatFileSource', { connection: pack.file('in/a.csv', 'id\n5\n') }));
    const table = await pack.discover(
      pack.after(source, 'databaseDestination', { connection: pack.db, table: { name: 't' } }),
    );
    table.input('Input').autoMap();
    return pack;
  }

  it.each([[['User::File']], [[]]])(
    'is a problem whose fix loads each file, with the variables %j',
    async (variables) => {
      const pack = await looping(variables);
      if (variables.length > 0) pack.variable('File');
      expect(await pack.findings()).toEqual(['warning loop-ignores-file']);
      pack.write('in/b.csv', 'id\n6\n');
      expect((await pack.start()).error.message).toMatch(/Flat File Source would read in\/a.csv on every turn/);
      pack.problems()[0].fixes[0].apply(pack.edit);
      await expectToRun(pack);
      expect(pack.query('SELECT id FROM t')).toEqual([[5], [6]]);
    },
  );

  it('is not supposed of a loop that reads it, and whose fixed file lies in another folder', async () => {
    const pack = await looping(['User::File']);
    pack.variable('File');
    pack.task('executeSql', 'Log', {
      parent: pack.last,
      connection: pack.db,
      sql: 'SELECT ?',
      parameters: [input('File')],
    });
    for (const file of ['in/b.csv', 'regions/north.csv', 'regions/south.csv']) pack.write(file, 'id\n6\n');
    expect(await pack.findings()).toEqual(['error loop-ignores-file']);
    pack.edit.setTaskProperty(pack.last, 'folder', 'regions');
    await expectToRun(pack);
  });

  it('is a warning in a Foreach Row too', () => {
    const pack = new Emptying();
    pack.variable('Rows', unboundedText, null, { isObject: true });
    pack.variable('Id', int);
    const parent = pack.next('foreachRow', 'Loop', {
      source: 'User::Rows',
      columns: [{ column: '0', variable: 'User::Id' }],
    });
    const use = pack.task('executeSql', 'Use', { parent, connection: pack.db, sql: 'SELECT 1' });
    expect(pack.codes()).toEqual(['loop-variable-unread']);
    pack.edit.setTaskProperty(use, 'sql', 'SELECT ?');
    pack.edit.setTaskProperty(use, 'parameters', [input('Id')]);
    expect(pack.codes()).toEqual([]);
  });
});
