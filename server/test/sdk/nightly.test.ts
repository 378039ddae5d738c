import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { createPackage } from '../../src/sdk/index.ts';
import { startMailServer } from '../mail-server.ts';
import { folderWith } from '../ssis/files.ts';

test('a program rolls a transaction back, and mails the error with a login that it does not save', async () => {
  const login = { user: 'etl', password: 'hunter22' };
  const server = await startMailServer({ login });
  onTestFinished(server.close);
  const folder = folderWith();
  const database = new Database(folder.path('dw.db'));
  onTestFinished(() => void database.close());
  database.exec('CREATE TABLE t (v INT NOT NULL)');

  const pkg = createPackage(folder.path('Nightly.mill.json'));
  const connection = pkg.addConnection('Dw', `sqlite:${folder.path('dw.db')}`, { retainSameConnection: true });
  const settings = { host: '127.0.0.1', port: server.port, user: login.user, allowClearLogin: true };
  const mail = pkg.addConnection('Mail', { kind: 'smtp', settings, password: login.password });
  const sql = (owner, name, text, after) =>
    owner.addTask('executeSql', { name, connection, after, properties: { sql: text } });
  const stage = sql(pkg, 'Stage', 'CREATE TEMP TABLE staged AS SELECT 1 AS v');
  const load = pkg.addTask('sequence', { after: stage, transaction: 'required' });
  sql(load, 'Spoil', 'INSERT INTO t VALUES (NULL)', sql(load, 'Copy', 'INSERT INTO t SELECT v FROM staged'));
  pkg.addEventHandler('OnError').addTask('sendMail', {
    connection: mail,
    properties: { from: 'etl@example.com', to: 'ann@example.com' },
    expressions: { subject: '@[System::SourceName]', body: '@[System::ErrorDescription]' },
  });
  await pkg.save();

  await expect(pkg.run()).rejects.toThrow('Spoil');
  expect(database.prepare('SELECT v FROM t').all()).toEqual([]);
  expect(server.messages).toMatchObject([{ user: 'etl', subject: 'Spoil', text: expect.stringContaining('NOT NULL') }]);
  expect(folder.read('Nightly.mill.json')).not.toContain(login.password);
});
