import * as api from '@millrace/shared/api';
import { serialize } from '@millrace/shared/document';
import { unboundedText } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { described } from '../../../shared/test/flow.ts';
import { listeningHost } from '../listening-host.ts';
import { folderWith } from '../ssis/files.ts';
import { RunnablePackage } from '../tasks/package.ts';
import { serveBuilt } from './built-server.ts';
import { jsonRoutes, requestFor } from './routes.ts';

const password = 'hunter2-hunter2';
const file = 'Main.mill.json';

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
  await server.call(api.hostRoutes.approveTyped, fields);
  const answers = [];
  const ask = async (route, request) => answers[answers.push(await server.call(route, request)) - 1];
  for (const route of jsonRoutes.filter((each) => !changing.includes(each))) {
    const { id, download } = await ask(route, requestFor(route, { ...fields, file }));
    if (download) answers.push(Buffer.from(download.base64, 'base64').toString());
    if (route === api.runRoutes.start)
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
  // A record and a log for each run.
  expect(folder.list('.millrace/runs')).toHaveLength(4);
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
    expect.soft(JSON.stringify(await server.call(api.connectionRoutes.parse, { text }))).not.toContain('hunter2');
  const broken = await server.send(api.connectionRoutes.storePassword, `{"password": ${password}}`);
  expect([broken.status, await broken.json()]).toEqual([400, { error: 'The request is not valid JSON.' }]);
  await server.stop();
  expect(server.log()).not.toContain(password);
});
