import { once } from 'node:events';
import { createServer } from 'node:net';
import * as api from '@millrace/shared/api';
import { serialize } from '@millrace/shared/document';
import { unboundedText } from '@millrace/shared/types';
import { expect, onTestFinished, test } from 'vitest';
import { described } from '../../../shared/test/flow.ts';
import { folderWith } from '../ssis/files.ts';
import { RunnablePackage } from '../tasks/package.ts';
import { serveBuilt } from './built-server.ts';
import { jsonRoutes, requestFor } from './routes.ts';

const password = 'hunter2-hunter2';
const file = 'Main.mill.json';

function packet(tag, body) {
  const bytes = Buffer.from(`${tag}....${body}`, 'latin1');
  bytes.writeUInt32BE(bytes.length - 1, 1);
  return bytes;
}

/** Speaks enough of PostgreSQL's protocol to ask for a password in clear text, and refuse it. */
async function listeningHost() {
  const heard = [];
  const server = createServer((socket) => {
    socket.on('error', () => {});
    socket.on('data', (bytes) => {
      if (bytes[0] === 0) return socket.write(packet('R', '\0\0\0\x03'));
      if (bytes.toString('latin1', 0, 1) === 'p') heard.push(bytes.toString('utf8', 5, bytes.length - 1));
      socket.end(packet('E', 'SFATAL\0C28P01\0Mpassword authentication failed\0\0'));
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return {
    heard,
    settings: { host: '127.0.0.1', port: server.address().port, user: 'etl', database: 'dw', ssl: 'disable' },
  };
}

const ways = {
  typed: { secret: 'DB', type: true },
  'in MILLRACE_SECRET_DB': { secret: 'DB', env: { MILLRACE_SECRET_DB: password } },
  'in a sensitive parameter': { expression: '@[$Package::Key]', env: { MILLRACE_PARAMETER_KEY: password } },
};

function packageOn(settings, { secret, expression }) {
  const pack = new RunnablePackage();
  const connection = pack.edit.putConnection({ name: 'Db', kind: 'postgres', settings, secret }, 'db');
  pack.edit.putParameter({ name: 'Key', type: unboundedText, value: null, sensitive: true });
  if (expression) pack.edit.setPropertyExpression({ connection }, 'password', expression);
  pack.task('dataFlow', 'Flow');
  const source = pack.add('databaseSource', { connection, table: { name: 'orders' } });
  source.reinitializeMetadata(described({ id: unboundedText }));
  pack.after(source, 'flatFileDestination', { connection: pack.file('out.csv') });
  return { document: pack.document, connection: pack.document.connections.db, componentId: source.id };
}

/** These would replace the package, or the password. */
const changing = [api.packageRoutes.rename, api.packageRoutes.remove, api.connectionRoutes.storePassword];

/** Calls every other route, sees the run to its end, and gives all that was answered. */
async function useEverywhere(server, fields) {
  const answers = [];
  const ask = async (route, request) => answers[answers.push(await server.call(route, request)) - 1];
  for (const route of jsonRoutes.filter((each) => !changing.includes(each))) {
    const { id, download } = await ask(route, requestFor(route, { ...fields, file }));
    if (download) answers.push(Buffer.from(download.base64, 'base64').toString());
    if (id)
      await expect.poll(async () => (await ask(api.runRoutes.get, { id })).status, { timeout: 50_000 }).toBe('failed');
  }
  return JSON.stringify(answers);
}

test.each(Object.entries(ways))('a password that is %s reaches its own host, and nothing else', async (_, way) => {
  const [own, other] = [await listeningHost(), await listeningHost()];
  const original = packageOn(own.settings, way);
  const folder = folderWith({ [file]: serialize(original.document) });
  const server = await serveBuilt(folder.path(''), { env: way.env });
  const said = [];
  if (way.type) said.push(await server.call(api.connectionRoutes.storePassword, { ...original, password }));

  said.push(await useEverywhere(server, original));
  expect(new Set(own.heard)).toEqual(new Set([password]));
  expect(said.join()).toContain('password authentication failed');
  expect(said.join()).toContain('<DTS:Executable');

  said.push(await useEverywhere(server, packageOn(other.settings, way)));
  expect(other.heard).toEqual([]);
  expect(said.at(-1)).toMatch(/has no password for this server|have changed since Millrace started/);

  await server.stop();
  expect(JSON.stringify(said) + server.log()).not.toContain(password);
  expect(folder.list('.millrace/runs')).toHaveLength(2);
  const holders = folder.list('').filter((path) => folder.read(path).includes(password));
  expect(holders).toEqual(way.type ? ['.millrace/secrets.json'] : []);
});

test('a password in a pasted string or a broken request is not repeated', async () => {
  const server = await serveBuilt(folderWith().path(''));
  const texts = [
    `postgres://etl:${password}@127.0.0.1/dw`,
    `postgres://etl:${password}@127.0.0.1:port/dw`,
    `postgres://etl:${password}/x@127.0.0.1/dw`,
    `postgres://etl@127.0.0.1/dw?pasword=${password}`,
    `mysql://etl:${password}@127.0.0.1/dw`,
    `Server=127.0.0.1;User Id=etl;Password=${password}`,
    `Server=127.0.0.1;User Id=etl;Password="${password}`,
    `Server=127.0.0.1;User Id=etl;Password ${password}`,
    `Server=127.0.0.1;User Id=etl;Pasword=${password}`,
    password,
  ];
  for (const text of texts)
    expect
      .soft(JSON.stringify(await server.call(api.connectionRoutes.parse, { name: 'Db', text })))
      .not.toContain('hunter2');
  const broken = await server.send(api.connectionRoutes.storePassword, `{"password": ${password}}`);
  expect([broken.status, await broken.json()]).toEqual([400, { error: 'The request is not valid JSON.' }]);
  await server.stop();
  expect(server.log()).not.toContain(password);
});
