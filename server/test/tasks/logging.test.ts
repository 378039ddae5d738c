import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { serialize } from '@millrace/shared/document';
import { putLogProvider, removeLogProvider } from '@millrace/shared/editing';
import { dt } from '@millrace/shared/types';
import Database from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { parseXml } from '../../../shared/src/dtsx/xml/parse.ts';
import { namedHosts } from '../../src/preflight/named-hosts.ts';
import { validateFile } from '../../src/preflight/validate-files.ts';
import { onEveryDatabase, queryOf } from '../connectors/targets.ts';
import { listenForTds } from '../connectors/tds-listener.ts';
import { into } from './package.ts';
import { trailing } from './trail.ts';

/** A package that logs `events` to a provider of this kind. */
function logged(kind, events, connect = (pack) => pack.file('run.log')) {
  const parts = trailing();
  const { pack } = parts;
  const connection = connect(pack);
  const provider = putLogProvider(pack.edit, { name: 'Audit', kind, connection });
  const choosing = (chosen, rest = {}) => ({
    loggingMode: 'enabled',
    logging: { providers: [provider], events: chosen, ...rest },
  });
  pack.edit.updatePackage(choosing(events));
  const lines = () => pack.read('run.log').trimEnd().split('\r\n').slice(1);
  /** The text log, as "event source". */
  const entries = () => lines().map((line) => `${line.split(',')[0]} ${line.split(',')[3]}`);
  const logging = (text, options = {}) =>
    pack.task('scriptTask', '=Say', { script: `console.log(${JSON.stringify(text)});`, ...options });
  return { ...parts, connection, provider, choosing, lines, entries, logging };
}

const hostile = 'a,"b"\r\nOnError,forged </message>&\u0000\'); --';

test("a text log has SSIS's heading and events, and each run adds to it", async () => {
  const { pack, step, failing, lines, entries, run } = logged('textFile', ['OnPreExecute', 'OnError', 'OnTaskFailed']);
  const parent = pack.task('sequence', 'Group');
  failing('Load', { parent, after: step('First', { parent }) });
  await run();
  const ofOneRun = [
    ...['PackageStart Main', 'OnPreExecute Main', 'OnPreExecute Group', 'OnPreExecute First', 'OnPreExecute Load'],
    ...['OnError Load', 'OnError Group', 'OnError Main', 'OnTaskFailed Load', 'PackageEnd Main'],
  ];
  expect(entries()).toEqual(ofOneRun);
  expect(pack.read('run.log')).toMatch(/^#Fields: event,computer,operator,source,sourceid,executionid,starttime,/);
  expect(lines().at(-1)).toMatch(/,Main,(\{[\dA-F-]{36}\},){2}([\d :-]{19},){2}1,0x,End of package execution\.$/);
  await run();
  expect(entries()).toEqual([...ofOneRun, ...ofOneRun]);
});

test('a task logs as its container does, as it is set to, or not at all', async () => {
  const { pack, step, loop, choosing, entries, lines, run } = logged('textFile', ['OnPreExecute']);
  const parent = loop(2);
  const [, own, quiet] = ['A', 'B', 'C'].map((name) => step(name, { parent }));
  const all = ['OnPreExecute', 'OnPreValidate', 'OnPostValidate', 'OnExecStatusChanged', 'OnProgress'];
  pack.edit.updateTask(own, choosing(all, { excludesEvents: true, omittedColumns: { OnPostExecute: ['Computer'] } }));
  pack.edit.updateTask(quiet, { loggingMode: 'disabled' });
  await run();
  const turn = ['OnPreExecute A', 'OnPostExecute B'];
  expect(entries().slice(1, -1)).toEqual(['OnPreExecute Main', 'OnPreExecute Loop', ...turn, ...turn]);
  expect(lines().at(-2)).toMatch(/^OnPostExecute,,/);
});

test("a called package's events go to its caller's log once, even if it names that log too", async () => {
  const { pack, entries, run } = logged('textFile', ['OnPreExecute']);
  const [plain, own] = [trailing(), logged('textFile', ['OnPreExecute', 'OnPostExecute'])];
  let after: string | undefined;
  for (const [name, child] of Object.entries({ Plain: plain, Own: own })) {
    child.step('Work');
    pack.write(`${name}.mill.json`, serialize(child.pack.document));
    after = pack.task('executePackage', `Call ${name}`, { package: `${name}.mill.json`, after });
  }
  await run();
  expect(entries().slice(2, -1)).toEqual([
    ...['OnPreExecute Call Plain', 'PackageStart Plain', 'OnPreExecute Plain', 'OnPreExecute Work', 'PackageEnd Plain'],
    ...['OnPreExecute Call Own', 'PackageStart Own', 'OnPreExecute Own', 'OnPreExecute Work', 'OnPostExecute Work'],
    ...['OnPostExecute Own', 'PackageEnd Own'],
  ]);
});

test('rows sent and changed variables are logged, to a path that an expression gives', async () => {
  const { pack, connection, run } = logged('textFile', ['OnPipelineRowsSent', 'OnVariableValueChanged']);
  pack.edit.setPropertyExpression({ connection }, 'path', '@[System::PackageName] + ".log"');
  pack.variable('Count', dt('DT_I8'), '0', { raisesChangedEvent: true });
  pack.task('dataFlow', 'Flow');
  pack.after(pack.rows({ id: dt('DT_I4') }, [[1], [2]]), 'rowCount', { variable: 'User::Count' });
  await run();
  expect(pack.read('Main.log')).toMatch(/OnPipelineRowsSent,.* : Output : \d+ : Row Count : \d+ : Input : 2\r/);
  expect(pack.read('Main.log')).toMatch(/OnVariableValueChanged,.*,2\r/);
});

test("users' text stays one field of one line, and no formula", async () => {
  const { logging, lines, run } = logged('textFile', ['OnInformation']);
  logging(hostile);
  await run();
  expect(lines()).toHaveLength(4);
  expect(lines()[1]).toMatch(/,'=Say,.*,0x,"'=Say: a,""b"" OnError,forged <\/message>&\uFFFD'\); --"$/);
});

test('an XML log is well-formed during a run and after each, with a dtslog for each run', async () => {
  const { pack, logging, run } = logged('xmlFile', ['OnInformation']);
  logging(hostile);
  const during = [];
  await run({ hear: ({ kind }) => kind === 'message' && during.push(parseXml(pack.read('run.log')).tag) });
  await run();
  const { children } = parseXml(pack.read('run.log'));
  expect([during, children.map((each) => each.children.length)]).toEqual([['dtslogs'], [4, 4]]);
  const [event, message] = children[0].children[1].children;
  expect([event.text, message.text]).toEqual(['OnInformation', `=Say: ${hostile.replace('\0', '\uFFFD')}`]);
});

test('runs that share a file wait for its lock, and tear nothing', async () => {
  const { pack, step, loop, run } = logged('xmlFile', ['OnPreExecute']);
  step('Work', { parent: loop(20) });
  const library = createRequire(import.meta.url).resolve('fs-native-extensions');
  const holding = `require(process.argv[1]).tryLock(fs.openSync(process.argv[2], 'a+')); console.log(); process.stdin.resume()`;
  const holder = spawn(process.execPath, ['-e', holding, library, join(pack.folder, 'run.log')]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const seen = [];
  const hear = ({ kind, at }) =>
    kind === 'ended' && at.length === 0 && seen.push(pack.read('run.log')) && holder.stdin.end();
  const records = await Promise.all([run({ hear }), run()]);
  expect([seen, ...records.map(({ warnings }) => warnings)]).toEqual([[''], [], []]);
  expect(parseXml(pack.read('run.log')).children.flatMap(({ children }) => children)).toHaveLength(2 * 24);
});

test('a package that is refused before its first task says so in its log', async () => {
  const { pack, lines, run } = logged('textFile', ['OnError']);
  pack.task('expression', 'Wrong', { expression: '@Missing = 1' });
  await run();
  expect(lines()).toEqual(
    [/^PackageStart/, /^OnError.*Missing/, /^PackageEnd.*,1,0x/].map((each) => expect.stringMatching(each)),
  );
});

test.each([
  ['gone/run.log', 'There is no folder'],
  ['orders.csv', 'orders.csv is not a text log that Millrace can add to.'],
])('a log at %s stops the run before its first task', async (path, cause) => {
  const { pack, step, run } = logged('textFile', [], (each) => each.file(path));
  pack.write('orders.csv', 'id\n1\n');
  step('Work');
  const { error, states } = await run({ confined: true });
  expect(error.message).toMatch(/^The log Audit cannot be opened\. /);
  expect([error.message.includes(cause), states.Work, pack.read('orders.csv')]).toEqual([true, undefined, 'id\n1\n']);
});

test('the message names the --set that runs a package, and those that it calls, without a log', async () => {
  const [child, { pack, run }] = [logged('textFile', [], (each) => each.file('gone/run.log')), trailing()];
  child.step('Work');
  pack.write('Child.mill.json', serialize(child.pack.document));
  pack.task('executePackage', 'Call', { package: 'Child.mill.json' });
  for (const start of [child.run, run]) {
    const { error, states } = await start();
    expect([error.message, states]).toEqual([expect.stringContaining('add --set "Log::Audit="'), {}]);
    expect((await start({ set: { 'Log::Audit': '' } })).status).toBe('succeeded');
  }
  expect((await child.run({ set: { 'Log::Audit': 'other.log' } })).error.message).toContain('--connection');
});

test.each([
  ['textFile', 'There is no folder', (pack) => pack.file('gone/run.log')],
  ['xmlFile', 'is not an XML log', (pack) => pack.file('orders.csv', 'id\n')],
  [
    'database',
    'gone.sqlite',
    (pack) => pack.edit.putConnection({ name: 'Db', kind: 'sqlite', settings: { path: 'gone.sqlite' } }),
  ],
])('validate finds that a %s log cannot be opened, unless it is offline', async (kind, cause, connect) => {
  const { pack, step } = logged(kind, [], connect);
  step('Work');
  pack.save('Main.mill.json');
  const errors = async (offline) =>
    (await validateFile(join(pack.folder, 'Main.mill.json'), { offline })).filter(
      ({ severity }) => severity === 'error',
    );
  expect(await errors(false)).toMatchObject([{ code: 'log-unreachable', message: expect.stringContaining(cause) }]);
  expect(await errors(true)).toEqual([]);
});

test("validate creates no log, and the designer asks about a log's host before a run", async () => {
  const { pack, provider } = logged('textFile', []);
  pack.save('Main.mill.json');
  expect(await validateFile(join(pack.folder, 'Main.mill.json'))).not.toContainEqual(
    expect.objectContaining({ severity: 'error' }),
  );
  expect(existsSync(join(pack.folder, 'run.log'))).toBe(false);
  const { port } = await listenForTds();
  const connection = pack.edit.putConnection({ name: 'Far', kind: 'sqlserver', settings: { host: '127.0.0.1', port } });
  putLogProvider(pack.edit, { name: 'Audit', kind: 'database', connection }, provider);
  expect(await namedHosts(pack.scope({}), pack.document)).toEqual([{ address: `127.0.0.1,${port}` }]);
});

test('a log that fails during the run is a warning that counts what is missing', async () => {
  const { pack, step, run } = logged('textFile', ['OnPostExecute'], (each) => each.file('logs/run.log', ''));
  step('Work');
  const hear = ({ kind }) => kind === 'opened' && rmSync(join(pack.folder, 'logs'), { recursive: true });
  const { status, warnings } = await run({ hear });
  expect([status, ...warnings.map(({ message }) => message)]).toEqual([
    'succeeded',
    expect.stringMatching(/^The log Audit cannot be written\. There is no folder/),
    "The log Audit lacks 3 of this run's entries.",
  ]);
});

test("a log needs a connection only while it is written to, and one of Windows is the run's own", async () => {
  const { pack, step, provider, connection, run } = logged('textFile', []);
  step('Work');
  expect(() => pack.edit.removeConnection(connection)).toThrow('still used by Audit');
  putLogProvider(pack.edit, { name: 'Audit', kind: 'database', connection }, provider);
  const [problem] = pack.problems();
  expect(problem.message).toBe('The log Audit needs a database connection, but run.log is a File connection.');
  problem.fixes[0].apply(pack.edit);
  expect([pack.codes().includes('log-connection'), (await run()).status]).toEqual([false, 'succeeded']);
  putLogProvider(pack.edit, { name: 'Event Log', kind: 'runLog' }, provider);
  expect((await run()).log).toMatchObject([{ message: 'This log takes the place of Event Log.' }]);
  removeLogProvider(pack.edit, provider);
  expect([pack.document.logging.providers, existsSync(join(pack.folder, 'run.log'))]).toEqual([[], false]);
});

test('a reader of a SQLite log holds entries up, and loses none', async () => {
  const { pack, step, run } = logged('database', ['OnPostExecute'], (each) => each.sqlite(''));
  step('Second', { after: step('First') });
  const reader = new Database(join(pack.folder, 'db.sqlite'));
  onTestFinished(() => void reader.close());
  function hear({ kind, at }) {
    if (kind === 'opened') reader.exec('BEGIN; SELECT * FROM sysssislog');
    if (kind === 'ended' && at.length === 0) reader.exec('COMMIT');
  }
  expect((await run({ hear })).warnings).toEqual([]);
  expect(pack.query('SELECT source FROM sysssislog ORDER BY id').flat()).toEqual([
    'Main',
    'First',
    'Second',
    'Main',
    'Main',
  ]);
});

onEveryDatabase((target) => {
  function onTable(events) {
    onTestFinished(() => target.execute('DROP TABLE IF EXISTS sysssislog'));
    const parts = logged('database', events, (pack) => pack.connect(target));
    const sql = (name, text, options = {}) =>
      parts.pack.task('executeSql', name, { connection: parts.connection, sql: text, ...options });
    const rows = (columns) => target.read(queryOf(`SELECT ${columns} FROM sysssislog ORDER BY id`));
    return { ...parts, sql, rows };
  }

  test('sysssislog is created with its columns, and a later task finds its entries there', async () => {
    const { logging, sql, rows, run } = onTable(['OnInformation']);
    const after = logging(hostile + 'x'.repeat(3000));
    sql('Count', 'SELECT count(*) AS n FROM sysssislog', {
      after,
      resultSet: 'singleRow',
      results: into({ n: 'Zero' }),
    });
    expect(await run()).toMatchObject({ status: 'succeeded', warnings: [], variables: { 'User::Zero': '3' } });
    const names = (await target.columns({ kind: 'table', table: { name: 'sysssislog' } })).map(({ name }) => name);
    expect(names.join()).toBe(
      'id,event,computer,operator,source,sourceid,executionid,starttime,endtime,datacode,databytes,message',
    );
    const [, [event, message]] = await rows('event, message');
    expect([event, message.length]).toEqual(['OnInformation', 2048]);
    expect(message).toContain(hostile.replace('\0', '\uFFFD'));
  });

  test('a transaction that locks the table neither stops the run nor takes entries with it', async () => {
    const { pack, failing, sql, rows, run } = onTable(['OnPostExecute']);
    const { sql: table } = await target.table('id int');
    const parent = pack.task('sequence', 'Load');
    pack.edit.updateTask(parent, { transaction: 'required' });
    const locking = {
      postgres: 'LOCK TABLE sysssislog',
      sqlserver: 'TRUNCATE TABLE sysssislog',
      sqlite: 'DELETE FROM sysssislog',
    };
    const after = sql('Insert', `INSERT INTO ${table} VALUES (1)`, {
      parent,
      after: sql('Lock', locking[target.kind], { parent }),
    });
    failing('Fail', { parent, after });
    const { error, warnings } = await run();
    expect([error.message.startsWith('Fail failed'), warnings.filter(({ message }) => /log/.test(message))]).toEqual([
      true,
      [],
    ]);
    expect(await target.read(queryOf(`SELECT id FROM ${table}`))).toEqual([]);
    expect((await rows('source')).flat()).toEqual(['Main', 'Lock', 'Insert', 'Fail', 'Load', 'Main', 'Main']);
  });

  test('a table that refuses the entries stops the run before its first task', async () => {
    const { step, run } = onTable([]);
    await target.execute('CREATE TABLE sysssislog (id int)');
    step('Work');
    const { error, states } = await run();
    expect([error.message, states.Work]).toEqual([
      expect.stringMatching(/^The log Audit cannot be written\..*event/),
      undefined,
    ]);
  });
});
