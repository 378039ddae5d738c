import { join } from 'node:path';
import { dt, unboundedText } from '@millrace/shared/types';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { listenForTds } from '../connectors/tds-listener.ts';
import { hasPostgres, startPostgres } from '../databases.ts';
import { RunnablePackage } from '../tasks/package.ts';
import { ConfiguredPackage, configurationTable, dtsConfig, ofConnection, ofVariable } from './fixtures.ts';

afterEach(() => vi.unstubAllEnvs());

const region = ofVariable('Region');
const production = { [region]: 'EU', [ofConnection('Db')]: 'sqlite:prod.sqlite' };
const [nothing, inProduction] = [
  { dev: [], prod: [] },
  { dev: [], prod: ['EU'] },
];
const warningsOf = ({ warnings }) => warnings.map(({ message }) => message);

describe('sources', () => {
  test('a file is found and read as Windows would', async () => {
    const pack = new ConfiguredPackage({ kind: 'file', source: '.\\CONFIG\\prod.DTSCONFIG' });
    pack.write('Config/Prod.dtsConfig', Buffer.from(`\ufeff${dtsConfig(production)}`, 'utf16le'));
    expect((await pack.start()).error).toBeUndefined();
    expect(pack.seen()).toEqual(inProduction);
    expect(Object.values(pack.document.variables)[0].value).toBe('design');
  });

  test('an environment variable gives a value or a path, and the later configuration wins', async () => {
    const pack = new ConfiguredPackage(
      { kind: 'file', source: 'ETL_FILE', indirect: true },
      { kind: 'environment', source: 'ETL_REGION', target: '\\package.variables[Region].Value' },
    );
    pack.write('a.dtsConfig', dtsConfig(production));
    vi.stubEnv('ETL_FILE', join(pack.folder, 'a.dtsConfig')).stubEnv('ETL_REGION', 'US');
    await pack.start();
    expect(pack.seen()).toEqual({ dev: [], prod: ['US'] });
  });

  test('a table is read under its filter, where a file anywhere in the list says that it is', async () => {
    const pack = new ConfiguredPackage();
    const rows = [
      ['Live ', region, 'EU'],
      ['Live', ofConnection('Db'), 'sqlite:prod.sqlite'],
      ['Test', region, 'other'],
    ];
    pack.edit.removeConnection(pack.sqlite(configurationTable(rows), 'live.sqlite'));
    const connection = pack.sqlite(configurationTable([['Live', region, 'stale']]), 'settings.sqlite');
    pack.write('a.dtsConfig', dtsConfig({ [ofConnection('settings.sqlite')]: 'sqlite:live.sqlite' }));
    pack.configure(
      { kind: 'table', connection, source: '[dbo].[SSIS Configurations]', filter: 'live' },
      { kind: 'file', source: 'a.dtsConfig' },
    );
    expect((await pack.start()).error).toBeUndefined();
    expect(pack.seen()).toEqual(inProduction);
  });

  test.skipIf(!hasPostgres())(
    'a table on PostgreSQL is found though its names are folded',
    async () => {
      const postgres = await startPostgres();
      onTestFinished(() => postgres.stop());
      const maker = new RunnablePackage();
      const sql = configurationTable(
        Object.entries(production).map((row) => ['Live', ...row]),
        'EtlSettings',
      );
      maker.task('executeSql', 'Make', { connection: maker.postgres(postgres), sql });
      await maker.start();
      const pack = new ConfiguredPackage({ kind: 'table', source: 'ETL_TABLE', indirect: true });
      pack.postgres(postgres);
      vi.stubEnv('ETL_TABLE', `"${postgres.connection.name}";"[dbo].[EtlSettings]";"Live";`);
      expect((await pack.start()).error).toBeUndefined();
      expect(pack.seen()).toEqual(inProduction);
    },
    60_000,
  );

  test("a caller's variable comes last, with its value at each call", async () => {
    const child = new ConfiguredPackage().withFile(production);
    child.configure({ kind: 'parent', source: 'User::Turn', target: region }, { kind: 'file', source: 'a.dtsConfig' });
    child.save('Child.mill.json');
    const parent = new RunnablePackage();
    parent.variable('Turn', dt('DT_I4'), '0');
    const loop = parent.task('forLoop', 'Twice', {
      start: '@Turn = 1',
      condition: '@Turn < 3',
      step: '@Turn = @Turn + 1',
    });
    parent.task('executePackage', 'Call', { parent: loop, package: join(child.folder, 'Child.mill.json') });
    expect((await parent.start()).error).toBeUndefined();
    expect(child.seen()).toEqual({ dev: [], prod: ['1', '2'] });
    expect(warningsOf(await child.start())).toEqual([expect.stringContaining('while no package calls this one')]);

    child.configure({ kind: 'parent', source: 'User::Trun', target: region });
    child.save('Child.mill.json');
    const { error, states } = await parent.start();
    expect([error.message, states.Twice]).toEqual([
      expect.stringContaining('sees no variable named User::Trun'),
      undefined,
    ]);
  });

  test('a called package may read a table that its caller makes', async () => {
    const child = new ConfiguredPackage();
    const connection = child.sqlite('CREATE TABLE other (n)', 'settings.sqlite');
    child.configure({ kind: 'table', connection, source: 'SSIS Configurations', filter: 'Live' });
    child.save('Child.mill.json');
    const parent = new RunnablePackage();
    const settings = parent.edit.putConnection({
      name: 'S',
      kind: 'sqlite',
      settings: { path: join(child.folder, 'settings.sqlite') },
    });
    const sql = configurationTable(Object.entries(production).map((row) => ['Live', ...row]));
    const after = parent.task('executeSql', 'Make', { connection: settings, sql });
    parent.task('executePackage', 'Call', { after, package: join(child.folder, 'Child.mill.json') });
    expect((await parent.start()).error).toBeUndefined();
    expect(child.seen()).toEqual(inProduction);
  });
});

describe('no run passes on design-time values', () => {
  const table = (filter, source = 'SSIS Configurations') => ({ kind: 'table', connection: 'db', source, filter });
  test.each([
    [{ kind: 'file', source: 'gone.dtsConfig' }, 'There is no file gone.dtsConfig'],
    [{ kind: 'file', source: 'C:\\etl\\a.dtsConfig' }, /is a Windows path|There is no file/],
    [{ kind: 'file', source: 'cut.dtsConfig', optional: true }, 'cut off'],
    [{ kind: 'file', source: 'ETL_UNSET', indirect: true }, 'ETL_UNSET is not set'],
    [{ kind: 'environment', source: 'ETL_UNSET', target: region }, 'ETL_UNSET is not set'],
    [{ kind: 'environment', source: 'millrace_token', target: region }, "Millrace's own variables"],
    [{ kind: 'environment', source: 'PATH', target: ofVariable('Regoin') }, 'which the package lacks'],
    [{ kind: 'environment', source: 'PATH', target: ofVariable('Limit') }, 'Limit is a DT_I4'],
    [{ kind: 'environment', source: 'PATH', target: '\\Package\\Note.Properties[CodePage]' }, 'no such property'],
    [{ kind: 'windows', source: 'Software\\Etl', target: region }, 'Windows registry'],
    [table('Live', 'Gone'), 'has no table Gone'],
    [table('Lvie'), 'no rows for the filter "Lvie"'],
    [table('Twice'), 'two values'],
  ])('%j', async (configuration, message) => {
    const pack = new ConfiguredPackage(configuration);
    pack.write('cut.dtsConfig', dtsConfig(production).slice(0, -30));
    pack.sqlite(
      configurationTable([
        ['Twice', region, 'a'],
        ['Twice', region, 'b'],
      ]),
    );
    const { status, error } = await pack.start();
    expect([status, pack.seen()]).toEqual(['failed', nothing]);
    expect(error.message).toMatch(/^The configuration C1 /);
    expect(error.message).toMatch(message);
    if (!error.message.includes('cannot set')) expect(error.message).toContain('--set "Configuration::C1="');
  });

  test('unless the configuration is optional or switched off', async () => {
    const pack = new ConfiguredPackage(
      { kind: 'file', source: 'gone', optional: true },
      { kind: 'file', source: 'gone', disabled: true },
    );
    expect(warningsOf(await pack.start())).toEqual([expect.stringContaining('C1 is left out')]);
    pack.withFile(production).edit.setConfigurations({ disableConfigurations: true });
    await pack.start();
    expect(pack.seen()).toEqual({ dev: ['design', 'design'], prod: [] });
  });

  test('a blank connection string does not leave the stored one in force', async () => {
    const pack = new ConfiguredPackage();
    const { port } = await listenForTds();
    pack.edit.putConnection({ name: 'Far', kind: 'sqlserver', settings: { host: '127.0.0.1', port } });
    const { error } = await pack.withFile({ [ofConnection('Far')]: ' ' }).start();
    expect([error?.message, pack.seen()]).toEqual([expect.stringContaining('a blank connection string'), nothing]);
  });

  test('a name that the package lacks is an error wherever it may be a misspelling', async () => {
    const misspelt = new ConfiguredPackage().withFile({ [region]: 'EU', [ofConnection('Dv')]: 'sqlite:prod.sqlite' });
    expect((await misspelt.start()).error.message).toContain('Connections[Dv]');
    const surplus = new ConfiguredPackage().withFile({ ...production, [ofConnection('Mail')]: 'x' });
    expect(warningsOf(await surplus.start())).toEqual([expect.stringContaining('Connections[Mail]')]);
    const shared = new ConfiguredPackage().withFile({ ...production, [ofVariable('Other')]: 'x' }, { shared: true });
    expect(warningsOf(await shared.start())).toEqual([]);
    expect([misspelt.seen(), surplus.seen(), shared.seen()]).toEqual([nothing, inProduction, inProduction]);
  });
});

test('--set wins, stands in for a missing variable, and can name another file or none', async () => {
  const pack = new ConfiguredPackage().withFile(production);
  await pack.start({ set: { Region: 'typed' } });
  pack.write('b.dtsConfig', dtsConfig({ [region]: 'other file' }));
  await pack.start({ set: { 'Configuration::C1': join(pack.folder, 'b.dtsConfig') } });
  await pack.start({ set: { 'Configuration::C1': '' } });
  pack.configure({ kind: 'environment', source: 'ETL_UNSET', target: region });
  await pack.start({ set: { Region: 'unread' } });
  expect(pack.seen()).toEqual({ prod: ['typed'], dev: ['other file', 'design', 'unread'] });
});

test.skipIf(process.platform === 'win32')('one --set replaces a Windows path in every package of the run', async () => {
  const child = new ConfiguredPackage({ kind: 'file', source: 'C:\\etl\\a.dtsConfig' });
  child.write('a.dtsConfig', dtsConfig(production));
  child.save('Child.mill.json');
  const parent = new RunnablePackage();
  parent.task('executePackage', 'Call', { package: join(child.folder, 'Child.mill.json') });
  const setting = 'Configuration::C:\\etl\\a.dtsConfig';
  for (const pack of [child, parent]) {
    expect((await pack.start()).error.message).toContain(`--set '${setting}=PATH'`);
    expect((await pack.start({ set: { [setting]: join(child.folder, 'a.dtsConfig') } })).error).toBeUndefined();
  }
  expect(child.seen()).toEqual({ dev: [], prod: ['EU', 'EU'] });
  expect((await parent.start({ set: { 'Configuration::Lve': 'a' } })).error.message).toContain('no parameter');
});

test("paths reach tasks, enumerators and the package, with values in SSIS's spelling", async () => {
  const pack = new ConfiguredPackage();
  pack.variable('Since', dt('DT_DBTIMESTAMP'), '2000-01-01 00:00:00');
  pack.variable('IsFull', dt('DT_BOOL'), 'false');
  const parent = pack.task('foreachFile', 'Each', { folder: 'nowhere', retrieve: 'name', variables: ['User::Region'] });
  pack.edit.setTaskParent(pack.note, parent);
  pack.task('executeSql', 'Broken', { connection: pack.db, sql: 'INSERT INTO gone VALUES (1)' });
  pack.write('in/one.csv', '');
  pack.withFile({
    [ofVariable('Since')]: '3/4/2021 5:06:07 PM',
    [ofVariable('IsFull')]: '-1',
    '\\Package\\Each.ForEachEnumerator.Properties[Directory]': 'in',
    '\\Package\\Each\\Note.Properties[SqlStatementSource]': "INSERT INTO seen VALUES (? || '!')",
    '\\Package\\Each\\Note.Properties[BypassPrepare]': '0',
    '\\Package.Properties[MaximumErrorCount]': '5',
  });
  const { status, variables } = await pack.start();
  expect([status, pack.seen().dev]).toEqual(['succeeded', ['one!']]);
  expect(variables).toMatchObject({ 'User::Since': '2021-03-04 17:06:07', 'User::IsFull': 'true' });
});

test("a variable takes its properties in any order, and an Object passes over the wizard's stand-in value", async () => {
  const pack = new ConfiguredPackage();
  pack.variable('Rows', unboundedText, null, { isObject: true });
  const of = (property) => `\\Package.Variables[User::Region].Properties[${property}]`;
  pack.withFile({
    [of('Expression')]: '"E" + "U"',
    [of('EvaluateAsExpression')]: '-1',
    [ofVariable('Rows')]: 'System.Object',
  });
  expect((await pack.start()).error).toBeUndefined();
  expect(pack.seen().dev).toEqual(['EU']);
});

describe('passwords', () => {
  function withLogin({ port }) {
    const pack = new ConfiguredPackage();
    const settings = { host: '127.0.0.1', port, user: 'ann', trustServerCertificate: true };
    const connection = pack.connect({
      connection: { name: 'Far', kind: 'sqlserver', settings, secret: 'FAR' },
      secret: 'hush',
    });
    pack.task('executeSql', 'Use', { connection, sql: 'PRINT 1' });
    return pack;
  }

  test('a stored one does not follow a configuration to another server, and a configured one does', async () => {
    const [stored, other] = [await listenForTds(), await listenForTds()];
    const moved = { [ofConnection('Far', 'ServerName')]: `127.0.0.1,${other.port}` };
    const { error } = await withLogin(stored).withFile(moved).start();
    expect(error.message).toContain('Far has no password for this server and user');
    expect([...stored.logins, ...other.logins]).toEqual([]);
    const run = await withLogin(stored)
      .withFile({ [ofConnection('Far', 'Password')]: 'opensesame', ...moved })
      .start();
    expect(other.logins.at(-1)).toMatchObject({ user: 'ann', password: 'opensesame' });
    expect(JSON.stringify(run)).not.toContain('opensesame');
  });

  test('one that a variable holds stays out of the record', async () => {
    const pack = new ConfiguredPackage();
    for (const name of ['Text', 'ApiKey']) pack.variable(name, unboundedText, '');
    pack.withFile({
      [ofVariable('Text')]: 'Server=db;User ID=ann;Password=opensesame;',
      [ofVariable('ApiKey')]: 'abracadabra',
    });
    const { variables } = await pack.start();
    expect(variables).toMatchObject({ 'User::Text': 'Server=db;User ID=ann;Password=***;', 'User::ApiKey': '***' });
  });
});
