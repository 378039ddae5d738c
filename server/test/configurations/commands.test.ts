import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configurationRoutes, connectionRoutes, hostRoutes, previewRoutes } from '@millrace/shared/api';
import { dt } from '@millrace/shared/types';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { validateFile } from '../../src/preflight/validate-files.ts';
import { refreshFile } from '../../src/repair/refresh-file.ts';
import { runBuilt } from '../built-program.ts';
import { listenForTds } from '../connectors/tds-listener.ts';
import { exported } from '../dtsx/round-trip.ts';
import { serveSample } from '../serve.ts';
import { ConfiguredPackage, configurationTable, dtsConfig, ofConnection, ofVariable } from './fixtures.ts';

afterEach(() => vi.unstubAllEnvs());

const file = 'Main.mill.json';
const region = ofVariable('Region');
const toProduction = { [ofConnection('Db')]: 'sqlite:prod.sqlite' };

function saved(pack) {
  pack.save(file);
  return { path: join(pack.folder, file), millrace: (...args) => runBuilt(args, { cwd: pack.folder }) };
}

test("--connection redirects a table's connection, and no configuration redirects it again", async () => {
  const pack = new ConfiguredPackage();
  const rows = [
    ['Live', region, 'EU'],
    ['Live', ofConnection('Db'), 'sqlite:dev.sqlite'],
  ];
  pack.edit.removeConnection(pack.sqlite(configurationTable(rows), 'prod.sqlite'));
  pack.configure({ kind: 'table', connection: pack.db, source: 'SSIS Configurations', filter: 'Live' });
  await saved(pack).millrace('run', file, '--connection', 'Db=sqlite:prod.sqlite');
  expect(pack.seen()).toEqual({ dev: [], prod: ['EU'] });
}, 60_000);

test('a package that is imported into another folder still reaches its file', async () => {
  const pack = new ConfiguredPackage({ kind: 'file', source: 'Conf\\LIVE.dtsConfig' });
  pack.write('project/Load.dtsx', exported(pack.document).text);
  pack.write(
    'project/conf/live.dtsConfig',
    dtsConfig({ [region]: 'EU', [ofConnection('Db')]: `sqlite:${join(pack.folder, 'prod.sqlite')}` }),
  );
  const { millrace } = saved(pack);
  await millrace('run', 'project/Load.dtsx');
  await millrace('import', 'project', '--out', 'out');
  await millrace('run', 'out/Load.mill.json');
  expect(pack.seen()).toEqual({ dev: [], prod: ['EU', 'EU'] });
}, 60_000);

test("a .dtsx takes a file that also has other packages' variables, with a warning as in SSIS", async () => {
  const pack = new ConfiguredPackage().withFile({ [region]: 'EU', [ofVariable('Other')]: 'x' });
  pack.write('Load.dtsx', exported(pack.document).text);
  expect(await validateFile(join(pack.folder, 'Load.dtsx'))).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('User::Other') },
  ]);
});

test('validate checks the configured values, and offline takes a missing source for a warning', async () => {
  const pack = new ConfiguredPackage().withFile({ [ofConnection('Db')]: 'sqlite:gone.sqlite' });
  expect(await validateFile(saved(pack).path)).toMatchObject([
    { severity: 'error', message: expect.stringContaining('gone.sqlite') },
  ]);
  pack.configure({ kind: 'file', source: 'gone.dtsConfig' });
  const { path } = saved(pack);
  expect(await validateFile(path)).toMatchObject([{ severity: 'error', code: 'configuration-missing' }]);
  expect(await validateFile(path, { offline: true })).toMatchObject([
    { severity: 'warning', code: 'configuration-missing' },
  ]);
});

test('refresh reads the configured table, and saves no configured value', async () => {
  const pack = new ConfiguredPackage().withFile({ ...toProduction, [region]: 'configured' });
  pack.edit.removeConnection(pack.sqlite('ALTER TABLE seen ADD added TEXT', 'prod.sqlite'));
  pack.task('dataFlow', 'Flow');
  const source = await pack.discover(pack.add('databaseSource', { connection: pack.db, table: { name: 'seen' } }));
  pack.after(source, 'flatFileDestination', { connection: pack.file('out.csv') });
  expect(await refreshFile(saved(pack).path)).toMatchObject({ outcome: 'refreshed' });
  expect(pack.read(file)).toContain('"added"');
  expect(pack.read(file)).not.toMatch(/prod\.sqlite|configured|delayValidation/);
  expect(JSON.parse(pack.read(file)).configurations).toHaveLength(1);
});

describe('under the designer', () => {
  async function designer() {
    const server = await serveSample();
    onTestFinished(() => server.close());
    const ask = async (route, { document }, rest = {}) => (await server.call(route, { file, document, ...rest })).body;
    return { ...server, ask, write: (path, values) => writeFileSync(join(server.root, path), dtsConfig(values)) };
  }

  test('a configuration reads no variable that is not allowed, and no file outside the workspace', async () => {
    const { ask, write, root, outside } = await designer();
    vi.stubEnv('ETL_PRIVATE', 'private');
    for (const path of ['../outer.dtsConfig', 'inner.dtsConfig']) write(path, { [region]: 'private' });
    symlinkSync(join(outside, 'outer.dtsConfig'), join(root, 'Link.dtsConfig'));
    const pack = new ConfiguredPackage(
      { kind: 'environment', source: 'ETL_PRIVATE', target: region, optional: true },
      { kind: 'file', source: 'ETL_PRIVATE', indirect: true },
      ...['..\\outer.dtsConfig', 'link.dtsconfig', 'inner.dtsConfig'].map((source) => ({ kind: 'file', source })),
    );
    const { outcomes } = await ask(configurationRoutes.check, pack);
    expect(outcomes.map(({ applied, problems }) => problems[0]?.message ?? applied)).toEqual([
      ...Array(2).fill(expect.stringContaining('--allow-env ETL_PRIVATE')),
      ...Array(2).fill(expect.stringContaining('outside the folders')),
      [region],
    ]);
    expect(JSON.stringify(outcomes)).not.toContain('private');
  });

  test('the hosts that are asked about, and tested, are the configured ones', async () => {
    const [{ ask, write }, stored, live] = [await designer(), await listenForTds(), await listenForTds()];
    const pack = new ConfiguredPackage({ kind: 'file', source: 'a.dtsConfig' });
    const connection = {
      name: 'Db',
      kind: 'sqlserver',
      settings: { host: '127.0.0.1', port: stored.port, trustServerCertificate: true },
    };
    pack.edit.putConnection(connection, pack.db);
    write('a.dtsConfig', { [ofConnection('Db')]: `Server=127.0.0.1,${live.port};User ID=bob;Password=opensesame` });
    const { contacts } = await ask(hostRoutes.unapproved, pack);
    expect(contacts).toEqual([{ address: `127.0.0.1,${live.port}` }]);

    const table = new ConfiguredPackage();
    table.edit.putConnection(connection, table.db);
    table.configure({ kind: 'table', connection: table.db, source: 'Settings', filter: '' });
    expect((await ask(hostRoutes.unapproved, table)).contacts).toEqual([{ address: `127.0.0.1,${stored.port}` }]);

    await ask(hostRoutes.approve, pack, { contacts });
    await ask(connectionRoutes.test, pack, { connection, id: pack.db });
    expect([stored.logins, live.logins]).toMatchObject([[], [{ user: 'bob', password: 'opensesame' }]]);
  });

  test('a preview has the configured values, without their passwords', async () => {
    const { ask, write, root } = await designer();
    const pack = new ConfiguredPackage({ kind: 'file', source: 'a.dtsConfig' });
    write('a.dtsConfig', { [region]: 'Server=db;Password=opensesame', [ofVariable('Limit')]: '7' });
    writeFileSync(join(root, 'in.csv'), 'n\n1\n');
    pack.task('dataFlow', 'Flow');
    const source = await pack.discover(
      pack.add('flatFileSource', { connection: pack.file('in.csv', 'n\n1\n'), header: true }),
    );
    const derived = pack.after(source, 'derivedColumn');
    derived.output('Output').addColumn({ name: 'region', expression: '@Region' });
    derived.output('Output').addColumn({ name: 'limit', expression: '@Limit', type: dt('DT_I4') });
    const preview = await ask(previewRoutes.preview, pack, { componentId: derived.id, output: 'Output' });
    expect(preview.rows).toEqual([['1', 'Server=db;Password=***', '7']]);
    expect(JSON.stringify(preview)).not.toContain('opensesame');
  }, 60_000);
});
