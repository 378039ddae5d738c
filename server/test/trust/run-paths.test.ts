import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { builtInComponents } from '@millrace/shared/components';
import { newPackage, serialize } from '@millrace/shared/document';
import { putLogProvider } from '@millrace/shared/editing';
import { dt } from '@millrace/shared/types';
import { afterAll, expect, test } from 'vitest';
import { RunnablePackage } from '../tasks/package.ts';

const beyond = realpathSync(mkdtempSync(join(tmpdir(), 'millrace-test-')));
const files = { 'a.csv': 'id\n1\n', 'a.mill.json': serialize({ ...newPackage(), tasks: {} }), 'a.sql': 'SELECT 1' };
for (const [name, text] of Object.entries(files)) writeFileSync(join(beyond, name), text);
afterAll(() => rmSync(beyond, { recursive: true }));

function writing(pack, kind, connection) {
  pack.task('dataFlow', 'Flow');
  return pack.after(pack.rows({ id: dt('DT_I4') }, [[1]]), kind, { connection });
}

/** Gives a connection a harmless path, which an expression replaces once an earlier task has run. */
function diverted(pack, connection, path, buildTask) {
  pack.variable('Path', undefined, pack.document.connections[connection].settings.path);
  pack.edit.setPropertyExpression({ connection }, 'path', '@[User::Path]');
  const divert = pack.task('expression', 'Divert', { expression: `@[User::Path] = ${JSON.stringify(path)}` });
  pack.link(divert, buildTask());
}

const fileDestinations = builtInComponents.filter(
  ({ role, connection }) => role === 'destination' && connection?.includes('file'),
);

/** Each builds a package that reaches into the folder. */
const reaches = {
  ...Object.fromEntries(
    fileDestinations.map(({ kind }) => [kind, (pack, folder) => writing(pack, kind, pack.file(`${folder}/new.out`))]),
  ),
  'a destination whose path an expression changes'(pack, folder) {
    const connection = pack.file('inside.csv');
    diverted(pack, connection, `${folder}/new.out`, () => writing(pack, 'flatFileDestination', connection) && pack.id);
  },
  async 'a source whose path an expression changes'(pack, folder) {
    const connection = pack.file('inside.csv', files['a.csv']);
    const flow = pack.task('dataFlow', 'Flow');
    const source = await pack.discover(pack.add('flatFileSource', { connection }));
    pack.after(source, 'jsonDestination', { connection: pack.file('copy.json') });
    diverted(pack, connection, `${folder}/*.csv`, () => flow);
  },
  'a database whose path an expression changes'(pack, folder) {
    const connection = pack.sqlite('CREATE TABLE t (a)');
    diverted(pack, connection, `${folder}/a.db`, () =>
      pack.task('executeSql', 'Query', { connection, sql: 'SELECT 1' }),
    );
  },
  'Execute SQL, from a file'(pack, folder) {
    const connection = pack.sqlite('CREATE TABLE t (a)');
    pack.task('executeSql', 'Script', { connection, sqlSource: 'file', sqlFile: pack.file(`${folder}/a.sql`) });
  },
  'Execute Package': (pack, folder) => pack.task('executePackage', 'Call', { package: `${folder}/a.mill.json` }),
  'a package that another calls'(pack, folder) {
    const callee = new RunnablePackage();
    callee.task('foreachFile', 'Each', { folder, files: '*.csv' });
    pack.write('Callee.mill.json', serialize(callee.document));
    pack.task('executePackage', 'Call', { package: 'Callee.mill.json' });
  },
  'a log file'(pack, folder) {
    const log = putLogProvider(pack.edit, { name: 'Log', kind: 'xmlFile', connection: pack.file(`${folder}/new.log`) });
    pack.edit.updatePackage({ loggingMode: 'enabled', logging: { providers: [log], events: [] } });
  },
  'Foreach Table': (pack, folder) => pack.task('foreachTable', 'Each', { connection: pack.file(`${folder}/a.xlsx`) }),
  'Foreach File': (pack, folder) => pack.task('foreachFile', 'Each', { folder, files: '*.csv' }),
  'Foreach File, through subfolders'(pack) {
    pack.task('foreachFile', 'Each', { folder: '.', files: '*.csv', recurse: true });
  },
};

test.each(Object.entries(reaches))('%s cannot leave the allowed folders', async (_, build) => {
  for (const folder of [beyond, `../${basename(beyond)}`, 'sub/link']) {
    const pack = new RunnablePackage();
    mkdirSync(join(pack.folder, 'sub'));
    symlinkSync(beyond, join(pack.folder, 'sub/link'));
    await build(pack, folder);
    expect((await pack.start({ confined: true })).error?.message, folder).toContain('outside the folders');
  }
  expect(readdirSync(beyond)).toEqual(Object.keys(files));
});

test.each(["ATTACH '?' AS other", "VACUUM INTO '?'", "SELECT writefile('?', 'x')"])(
  'Execute SQL refuses %s, also when a variable holds it',
  async (sql) => {
    const pack = new RunnablePackage();
    pack.variable('Sql', undefined, sql.replace('?', join(beyond, 'new.db')));
    const connection = pack.sqlite('CREATE TABLE t (a)');
    pack.task('executeSql', 'Reach', { connection, sqlSource: 'variable', sqlVariable: 'User::Sql' });
    expect((await pack.start({ confined: true })).error.message).toContain('other file');
    expect(readdirSync(beyond)).toEqual(Object.keys(files));
  },
);
