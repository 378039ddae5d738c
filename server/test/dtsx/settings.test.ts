import { readFileSync } from 'node:fs';
import { analyze, createEnvironment } from '@millrace/shared/analysis';
import { parsePackage } from '@millrace/shared/document';
import { describe, expect, it } from 'vitest';
import { parseConnectionString } from '../../src/connectors/index.ts';
import { component, dataFlow, dts, errorOutput, int, manager, packageOf, source } from './fixtures.ts';
import { componentOf, editorOf, exported, idOf, imported } from './round-trip.ts';

const withConnection = (ConnectionString, creationName = 'OLEDB', attributes = {}) =>
  packageOf([dts('ConnectionManagers', {}, manager('Db', creationName, { ConnectionString, ...attributes }))]);

function importedConnection(...given) {
  const { document, notes } = imported(withConnection(...given));
  return { ...document.connections[idOf(document, 'Db')], document, notes: notes.map(({ message }) => message) };
}

const [oleDb, pgOdbc] = ['Provider=SQLOLEDB;Data Source=', 'Driver={PostgreSQL Unicode};Server=pg;'];
const stringIn = (document) => /DTS:ConnectionString="([^"]*)"/.exec(exported(document).text)[1];

describe('an imported connection string', () => {
  it.each([
    [`${oleDb}db\\SALES,1444;Auto Translate=False`, { host: 'db', port: 1444 }],
    [`${oleDb} (local) ;Trusted_Connection=Yes;User ID=CORP\\ann`, { host: 'localhost', domain: 'CORP', user: 'ann' }],
    [`${oleDb}db;User ID=CORP\\ann`, { authentication: 'ntlm', domain: 'CORP', user: 'ann' }],
    [`${oleDb}db;Timeout=40;ConnectRetryCount=3`, { connectTimeout: 40, connectRetryCount: 3 }],
    [`${oleDb}db;Access Token=;Packet Size=512`, { host: 'db' }],
    [`${oleDb}db;Current Language=British`, { language: 'British' }],
    [`${pgOdbc}sslmode=verify-ca;sslrootcert=ca.pem`, { ssl: 'verify-ca', rootCertificate: 'ca.pem' }],
    [`${pgOdbc}SSL Mode=VerifyFull`, { ssl: 'verify-full' }],
  ])('%s means what it does when it is pasted, and goes back as it came', (text, expected) => {
    const { settings, notes, document } = importedConnection(text);
    expect(settings).toMatchObject({ ...expected, ...parseConnectionString(text).settings });
    expect(parseConnectionString(text).settings).toMatchObject(expected);
    expect(settings.instance ?? '').toBe('');
    expect([notes, stringIn(document)]).toEqual([[], text]);
  });

  it.each([
    [`${oleDb}db`, 'OLEDB', 'optional'],
    [`${oleDb}a.database.windows.net`, 'OLEDB', 'mandatory'],
    [`${oleDb}db;Authentication=SqlPassword`, 'OLEDB', 'mandatory'],
    ['Provider=MSOLEDBSQL19.1;Data Source=db', 'OLEDB', 'mandatory'],
    ['Data Source=db', 'ADO.NET:Microsoft.Data.SqlClient.SqlConnection, Microsoft.Data.SqlClient', 'mandatory'],
  ])("%s through %s gets its driver's encryption, %s", (text, creationName, encrypt) => {
    expect(importedConnection(text, creationName).settings.encrypt).toBe(encrypt);
  });

  it.each([
    [`${oleDb}db;Failover Partner=twin`, 'Failover Partner', {}],
    [`${oleDb}db;Column Encryption Setting=Enabled`, 'Always Encrypted', {}],
    [`${oleDb}db;Server Certificate=pin.cer`, 'Server Certificate', {}],
    [`${oleDb}db,99999`, 'Port', {}],
    [`${oleDb}db;Connect Timeout=0`, 'timeout of 0', {}],
    [`${oleDb}np:db`, 'Named pipes', { host: 'db' }],
    [`${oleDb}db;Authentication=ActiveDirectoryInteractive`, 'Interactive', { authentication: 'entraDefault' }],
    [`${oleDb}db;Encrypt=ture`, 'neither true nor false', { encrypt: 'mandatory' }],
    [`${pgOdbc}sslmode=verify`, 'sslmode', { ssl: 'verify-full' }],
    [`${pgOdbc}Search Path=sales`, 'Search Path', {}],
  ])('%s is reported, and is no less secure', (text, word, settings) => {
    expect(importedConnection(text)).toMatchObject({ settings, notes: [expect.stringContaining(word)] });
  });

  it("takes the retries of its connection manager, unless they are SSIS's default", () => {
    const retries = (ConnectRetryCount) =>
      importedConnection(`${oleDb}db`, 'OLEDB', { ConnectRetryCount, ConnectRetryInterval: 5 }).settings;
    expect(retries(20)).toMatchObject({ connectRetryCount: 20, connectRetryInterval: 5 });
    expect(retries(1)).toMatchObject({ connectRetryCount: 6, connectRetryInterval: 10 });
  });

  it('leaves no access token in the package', () => {
    expect(JSON.stringify(importedConnection(`${oleDb}db;Access Token=hush`).document)).not.toContain('hush');
  });

  it('exports an edit of a setting that stood among its options', () => {
    const { document, notes: _, ...connection } = importedConnection(`${oleDb}db;Language=British;ConnectRetryCount=3`);
    const edit = editorOf(document);
    const settings = { ...connection.settings, language: '', connectRetryInterval: 2 };
    edit.putConnection({ ...connection, settings }, idOf(document, 'Db'));
    expect(stringIn(edit.document)).toBe(
      'Data Source=db;Provider=SQLOLEDB;ConnectRetryCount=3;Connect Retry Interval=2;',
    );
  });
});

function loading(className, properties, { settings = {}, creationName = 'OLEDB' } = {}) {
  const load = component('Load', `Microsoft.${className}`, {
    properties,
    connection: 'Db',
    inputs: { In: { columns: { 'Read.Out.id': {} }, external: { id: int } } },
    outputs: { Bad: { ...errorOutput, through: 'In' } },
  });
  const flow = dataFlow([source('Read', 'SELECT id FROM t', { id: int }), load], ['Read.Out > Load.In']);
  const db = manager('Db', creationName, { ConnectionString: `${oleDb}db` });
  return packageOf([dts('ConnectionManagers', {}, db), dts('Executables', {}, flow)], settings);
}

const fast = { AccessMode: 3, OpenRowset: 't', FastLoadKeepIdentity: true, FastLoadKeepNulls: true };

describe('a setting that Millrace cannot honour is reported', () => {
  const plain = (settings) => loading('OLEDBDestination', fast, { settings });
  const onFlow = (attribute) => plain().replace('DTS:ObjectName="Flow"', `$& DTS:${attribute}`);

  const through = (keyword) => plain().replace(`${oleDb}db`, `$&;${keyword}`);

  it.each([
    ['Always Encrypted in Db', through('Column Encryption Setting=Enabled')],
    ['AttachDbFilename in Db', through('AttachDbFilename=sales.mdf')],
    ['QuotedId=No in Db', through('QuotedId=No')],
    ['AnsiNPW=No in Db', through('AnsiNPW=no')],
    ['Regional in Db', through('Regional=Yes')],
    ['Timezone in Db', through('Timezone=Asia/Tokyo')],
    ['ExecValueVariable', onFlow('ExecValueVariable="User::Rows"')],
    ['IsolationLevel Snapshot', plain({ TransactionOption: 2, ISOLevel: 16777216 })],
    ['code page 37', plain().replace('dataType="i4"', 'dataType="str" length="9" codePage="37"')],
  ])('%s, and stops a run until its user goes without it', (word, text) => {
    const inertIn = (document) =>
      analyze(document, createEnvironment()).diagnostics.filter(({ code }) => code === 'setting-inert');
    const { document } = imported(text);
    expect(inertIn(document)).toMatchObject([{ severity: 'error', message: expect.stringContaining(word) }]);
    const edit = editorOf(document);
    inertIn(document)[0].fixes[0].apply(edit);
    expect(inertIn(edit.document)).toMatchObject([{ severity: 'warning', message: expect.stringContaining(word) }]);
    expect(exported(edit.document).text).toBe(exported(document).text);
  });

  it('but not a keyword that has its usual value', () => {
    const { document } = imported(through('QuotedId=Yes;AnsiNPW=Yes;Regional=No;Column Encryption Setting=Disabled'));
    expect(document.inert).toBeUndefined();
  });

  it.each([
    onFlow('ForceExecutionResult="1"'),
    onFlow('ForceExecValue="True"'),
    plain({ LocaleID: 8192 }),
    plain({ LocaleID: 2057, ISOLevel: 16777216 }),
    loading('OLEDBDestination', { ...fast, AlwaysUseDefaultCodePage: true }),
  ])('and one that it honours, or that changes nothing, is not (%#)', (text) => {
    const { notes, document } = imported(text);
    expect([...notes, ...[document, ...Object.values(document.tasks)].flatMap(({ inert = [] }) => inert)]).toEqual([]);
  });
});

describe('a load fires triggers as its package says', () => {
  const adoNet = { creationName: 'ADO.NET:System.Data.SqlClient.SqlConnection' };

  function expectEditToExport(document, name, fires) {
    const edit = editorOf(document);
    edit.component(idOf(document, name)).setComponentProperty('fireTriggers', !fires);
    expect(componentOf(imported(exported(edit.document).text).document, name).properties.fireTriggers).toBe(!fires);
  }

  it.each([
    ['OLEDBDestination', { ...fast, FastLoadOptions: 'TABLOCK' }, false],
    ['OLEDBDestination', { ...fast, FastLoadOptions: 'CHECK_CONSTRAINTS' }, false],
    ['OLEDBDestination', { ...fast, FastLoadOptions: 'tablock, fire_triggers' }, true],
    ['OLEDBDestination', { ...fast, FastLoadOptions: '', AccessMode: 0 }, true],
    ['SQLServerDestination', { BulkInsertTableName: 't', BulkInsertFireTriggers: false }, false],
    ['SQLServerDestination', { BulkInsertTableName: 't', BulkInsertFireTriggers: true }, true],
    ['ADONETDestination', { TableOrViewName: 't', UseBulkInsertWhenPossible: true }, false, adoNet],
    ['ADONETDestination', { TableOrViewName: 't', UseBulkInsertWhenPossible: false }, true, adoNet],
  ])('%s with %j', (className, properties, fires, options = {}) => {
    const text = loading(className, properties, options);
    const { document } = imported(options === adoNet ? text.replace('OLEDBSource', 'DataReaderSourceAdapter') : text);
    expect(componentOf(document, 'Load').properties.fireTriggers).toBe(fires);
    expectEditToExport(document, 'Load', fires);
  });

  it('and warns once it leads to a database that always fires them', () => {
    const { document } = imported(loading('OLEDBDestination', fast));
    const codesOf = (each) => analyze(each, createEnvironment()).diagnostics.map(({ code }) => code);
    const edit = editorOf(document);
    edit.putConnection({ name: 'Db', kind: 'sqlite', settings: { path: 'a.db' } }, idOf(document, 'Db'));
    expect(codesOf(document)).not.toContain('triggers-always-fired');
    expect(codesOf(edit.document)).toContain('triggers-always-fired');
  });

  const saved = () =>
    parsePackage(readFileSync(new URL('../trust/released/format-1/imports/Loads.mill.json', import.meta.url), 'utf8'))
      .document;

  it.each([
    ['Fast', false],
    ['Fast with triggers', true],
    ['Row by row', true],
  ])('%s, saved in format 1', (name, fires) => {
    expect(componentOf(saved(), name).properties.fireTriggers ?? true).toBe(fires);
    if (name !== 'Row by row') expectEditToExport(saved(), name, fires);
  });

  it('and a connection saved in format 1 gets back the check of its certificate', () => {
    const document = saved();
    expect(document.connections[idOf(document, 'Archive')].settings.ssl).toBe('verify-ca');
    expect(JSON.stringify(document.connections[idOf(document, 'Db')].foreign.notes)).toMatch(/Failover.*port 1444/);
  });
});
