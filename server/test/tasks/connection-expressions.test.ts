import { connectionRoutes, hostRoutes } from '@millrace/shared/api';
import { unboundedText } from '@millrace/shared/types';
import { expect, onTestFinished, test } from 'vitest';
import { effectiveConnection } from '../../src/variables/effective-connection.ts';
import { listenForTds } from '../connectors/tds-listener.ts';
import { serveSample } from '../serve.ts';
import { RunnablePackage } from './package.ts';

/** A package whose one task uses a stored SQL Server login, under an expression for the connection string. */
function packageWith({ port }, connectionString) {
  const pack = new RunnablePackage();
  const settings = { host: '127.0.0.1', port, database: 'Stored', user: 'ann', trustServerCertificate: true };
  const id = pack.connect({ connection: { name: 'Db', kind: 'sqlserver', settings, secret: 'DB' }, secret: 'hush' });
  pack.variable('Text', unboundedText, connectionString);
  pack.edit.setPropertyExpression({ connection: id }, 'connectionString', '@Text');
  pack.task('executeSql', 'Use', { connection: id, sql: 'PRINT 1' });
  const effective = () => effectiveConnection(pack.scope(), pack.document, pack.document.connections[id]);
  return { pack, effective };
}

test.each([
  ['the server', (port) => `Data Source=127.0.0.1,${port};Initial Catalog=Named`],
  ['a Windows login', (port) => `Provider=SQLOLEDB;Server=127.0.0.1,${port};Database=Named;Integrated Security=SSPI`],
  ['nothing else', () => 'Initial Catalog=Named'],
])('a string that names a database and %s keeps the stored login and settings', async (_, stringFor) => {
  const server = await listenForTds();
  const { pack, effective } = packageWith(server, stringFor(server.port));
  await pack.start();
  expect(server.logins.at(-1)).toMatchObject({ user: 'ann', password: 'hush', database: 'Named', isEncrypted: true });
  expect((await effective()).connection.settings).toMatchObject({ user: 'ann', database: 'Named', port: server.port });
});

test('a stored password does not follow the string to another server, and its own password does', async () => {
  const [stored, other] = [await listenForTds(), await listenForTds()];
  const { error } = await packageWith(stored, `Server=127.0.0.1,${other.port}`).pack.start();
  expect(error.message).toContain('Db has no password for this server and user');
  expect([...stored.logins, ...other.logins]).toEqual([]);

  const { pack, effective } = packageWith(stored, `Server=127.0.0.1,${other.port};User ID=bob;Password=own`);
  await pack.start();
  expect(other.logins.at(-1)).toMatchObject({ user: 'bob', password: 'own', database: 'Stored' });
  expect(await effective()).toMatchObject({ connection: { settings: { port: other.port } }, password: 'own' });
});

test('a blank string does not mean the stored server, though a task may yet fill it', async () => {
  const server = await listenForTds();
  const { pack } = packageWith(server, ' ');
  expect((await pack.start()).error.message).toContain('It gives a blank connection string');
  expect(server.logins).toEqual([]);
  const [use] = Object.keys(pack.document.tasks);
  pack.link(pack.task('expression', 'Fill', { expression: '@Text = "Initial Catalog=Named"' }), use);
  await pack.start();
  expect(server.logins.at(-1)).toMatchObject({ database: 'Named' });
});

test("a server's address is set as a whole", async () => {
  const { effective } = packageWith({ port: 1444 }, 'Server=elsewhere');
  expect((await effective()).connection.settings).toMatchObject({ host: 'elsewhere', instance: '', port: 1433 });
});

test('Test Connection and a typed password go to the server that the run would use, once it is approved', async () => {
  const [stored, computed, designer] = [await listenForTds(), await listenForTds(), await serveSample()];
  onTestFinished(() => designer.close());
  const { document } = packageWith(stored, `Server=127.0.0.1,${computed.port}`).pack;
  const [[id, connection]] = Object.entries(document.connections);
  const call = async (route, rest = {}) =>
    (await designer.call(route, { file: 'Main.mill.json', document, id, connection, ...rest })).body;

  expect(JSON.stringify(await call(connectionRoutes.storePassword, { password: 'typed' }))).toContain('not approved');
  const { unapproved } = await call(connectionRoutes.test, { password: 'typed' });
  expect(unapproved).toEqual([{ address: `127.0.0.1,${computed.port}` }]);
  expect(computed.logins).toEqual([]);

  await designer.call(hostRoutes.approve, { contacts: unapproved });
  await call(connectionRoutes.storePassword, { password: 'typed' });
  expect(await call(connectionRoutes.hasPassword)).toEqual({ hasPassword: true });
  expect(await call(connectionRoutes.test)).toEqual({ ok: true, message: 'Connected.' });
  expect([stored.logins, computed.logins]).toMatchObject([[], [{ user: 'ann', password: 'typed' }]]);
});
