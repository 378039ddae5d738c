import { parsePackage, serialize } from '@millrace/shared/document';
import { putLogProvider } from '@millrace/shared/editing';
import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { into, RunnablePackage } from '../tasks/package.ts';
import { component, dataFlow, dts, guid, int, manager, packageOf, source, task, variable } from './fixtures.ts';
import { componentOf, editorOf, errorsOf, exported, idOf, imported } from './round-trip.ts';

const managers = dts(
  'ConnectionManagers',
  {},
  manager('Db', 'ADO.NET:System.Data.SqlClient.SqlConnection', { ConnectionString: 'Data Source=sales;User ID=etl' }),
  manager('Trace', 'FILE', { ConnectionString: 'run.log' }, '', 2),
);
const variables = dts(
  'Variables',
  {},
  variable('Name', 8, ''),
  variable('Since', 7, '1/1/2020'),
  variable('Held', 13, ''),
);
const packageWith = (...executables) => packageOf([managers, variables, dts('Executables', {}, executables)]);

const loop = (enumerator, data, ...mapped) =>
  task('Loop', 'STOCK:FOREACHLOOP', [
    dts('ForEachEnumerator', { CreationName: `Microsoft.ForEach${enumerator}Enumerator` }, dts('ObjectData', {}, data)),
    dts(
      'ForEachVariableMappings',
      {},
      mapped.map((name, ValueIndex) => dts('ForEachVariableMapping', { ValueIndex, VariableName: `User::${name}` })),
    ),
  ]);
const restriction = (Assign, Source, Value) => `<Restriction Assign="${Assign}" Source="${Source}" Value="${Value}" />`;
const schemaRowset = (Schema, ...restrictions) =>
  `<FEESchemaRowset Connection="${guid(1)}" Schema="${Schema}">${restrictions.join('')}</FEESchemaRowset>`;

const taskOf = (document, name) => document.tasks[idOf(document, name)];
/** As if it had been made in Millrace, so that its export owes nothing to the file. */
const asNative = (document) =>
  JSON.parse(JSON.stringify(document, (key, value) => (key === 'foreign' ? undefined : value)));

test.each([
  [
    'foreachItem',
    loop(
      'Item',
      '<FEIEItems><FEIEItem><FEIEItemValue Type="8" Value="a" /><FEIEItemValue Type="7" Value="4/13/2016 1:02:03 PM" /></FEIEItem></FEIEItems>',
      'Name',
      'Since',
    ),
    { items: [['a', '2016-04-13 13:02:03']], columns: into({ 0: 'Name', 1: 'Since' }) },
  ],
  ['foreachValue', loop('FromVar', '<FEEFVE VariableName="User::Held" />', 'Name'), { source: 'User::Held' }],
  [
    'foreachRow',
    loop('ADO', '<FEEADO EnumType="EnumerateAllRows" VarName="User::Held" />', 'Name'),
    { mode: 'allRows' },
  ],
  ['foreachRow', loop('ADO', '<FEEADO EnumType="EnumerateTables" VarName="User::Held" />', 'Held'), { mode: 'tables' }],
  [
    'foreachRow',
    loop('ADO', '<FEEADO EnumType="EnumerateTables" VarName="User::Held" />', 'Name'),
    { mode: 'firstTable' },
  ],
  [
    'foreachTable',
    loop(
      'SchemaRowset',
      schemaRowset(
        'Tables',
        restriction('False', 'DirectInput', 'old'),
        restriction('True', 'DirectInput', 'dbo'),
        restriction('True', 'Variable', 'User::Name'),
      ),
      'Name',
    ),
    {
      restrictions: [
        { column: 'TABLE_SCHEMA', value: 'dbo' },
        { column: 'TABLE_NAME', variable: 'User::Name' },
      ],
    },
  ],
  [
    'executeSql',
    task(
      'Loop',
      'Microsoft.ExecuteSQLTask',
      dts(
        'ObjectData',
        {},
        `<q:SqlTaskData xmlns:q="www.microsoft.com/sqlserver/dts/tasks/sqltask" q:Connection="${guid(1)}" q:SqlStatementSource="SELECT 1 AS a FOR XML RAW" q:ResultType="ResultSetType_XML"><q:ResultBinding q:ResultName="0" q:DtsVariableName="User::Name" /></q:SqlTaskData>`,
      ),
    ),
    { resultSet: 'xml', xmlVariable: 'User::Name' },
  ],
])('a %s comes in as itself, and goes out the same', (kind, xml, properties) => {
  const { document } = imported(packageWith(xml));
  expect([taskOf(document, 'Loop'), errorsOf(document)]).toMatchObject([{ kind, properties }, []]);
  const again = imported(exported(asNative(document)).text).document;
  expect(taskOf(again, 'Loop').properties).toEqual(taskOf(document, 'Loop').properties);
});

test.each([
  [schemaRowset('Procedures'), 'the schema collection "Procedures"'],
  [schemaRowset('Views'), 'column 3 of Views'],
  [schemaRowset('Tables', '<Restriction Pattern="a%" />'), 'a restriction that Millrace cannot read'],
])('%s is a placeholder that says why', (data, reason) => {
  const { document } = imported(packageWith(loop('SchemaRowset', data, 'Name', 'Name', 'Name', 'Name')));
  expect(errorsOf(document)).toMatchObject([{ code: 'unknown-task', message: expect.stringContaining(reason) }]);
});

test('a Recordset Destination keeps the order of its columns, by which a loop takes them', () => {
  const destination = component('Keep', 'Microsoft.RecordsetDestination', {
    properties: { VariableName: 'User::Held' },
    inputs: { 'Recordset Destination Input': { columns: { 'Orders.Out.b': {}, 'Orders.Out.a': {} } } },
  });
  const flow = dataFlow(
    [source('Orders', 'SELECT a, b FROM t', { a: int, b: int }), destination],
    ['Orders.Out > Keep.Recordset Destination Input'],
  );
  const { document } = imported(packageWith(flow));
  for (const each of [document, imported(exported(asNative(document)).text).document]) {
    const { kind, properties, inputs } = componentOf(each, 'Keep');
    expect([kind, properties.variable, ...inputs[0].columns.map(({ name }) => name)]).toEqual([
      'recordsetDestination',
      'User::Held',
      'b',
      'a',
    ]);
    expect(errorsOf(each)).toEqual([]);
  }
});

test('export names a TypeScript task, and a column that a loop takes by name', () => {
  const pack = new RunnablePackage();
  pack.variable('Id', dt('DT_I4'), '0');
  pack.variable('Held', undefined, null, { isObject: true });
  pack.task('scriptTask', 'Tidy');
  pack.task('foreachValue', 'Each', { source: 'User::Held', columns: into({ id: 'Id' }) });
  expect(() => exported(pack.document)).toThrow(
    /Each takes the column id by name.*\nTidy is a Script Task in TypeScript/,
  );
});

const provider = (number, ObjectName, kind, settings = {}, content = '') =>
  dts(
    'LogProvider',
    { CreationName: `Microsoft.LogProvider${kind}`, DTSID: guid(number), ObjectName, ...settings },
    content,
  );
const options = (settings, filter, selected, ...more) =>
  dts(
    'LoggingOptions',
    settings,
    dts('Property', { DataType: 8, Name: 'EventFilter' }, filter),
    more,
    dts(
      'SelectedLogProviders',
      {},
      selected.map((number) => dts('SelectedLogProvider', { InstanceID: guid(number) })),
    ),
  );
const logged = packageOf([
  managers,
  dts(
    'LogProviders',
    {},
    provider(11, 'Table', 'SQLServer', { ConfigString: 'Db' }),
    provider(
      12,
      'Text',
      'TextFile',
      { ConfigString: 'Trace' },
      dts('PropertyExpression', { Name: 'ConfigString' }, '"Trace"'),
    ),
    provider(13, 'Profiler', 'SQLProfiler', { ConfigString: 'Trace' }),
    provider(14, 'Unused', 'XMLFile', { ConfigString: 'Gone' }),
  ),
  options(
    { FilterKind: 0, LoggingMode: 1 },
    '2,7,OnError,10,Diagnostic',
    [11, 13],
    dts(
      'Property',
      { EventName: 'OnError', Name: 'ColumnFilter' },
      ['SourceName', 'SourceID', 'ExecutionID', 'MessageText'].map((Name) => dts('Property', { Name }, -1)),
    ),
  ),
  dts(
    'Executables',
    {},
    task('Loud', 'STOCK:SEQUENCE', options({ LoggingMode: 1 }, '1,10,OnProgress', [12])),
    task('Quiet', 'STOCK:SEQUENCE', options({ FilterKind: 0, LoggingMode: 2 }, '', [])),
  ),
]);

function loggingOf(document) {
  const providers = Object.values(document.logProviders).map(({ name, kind, connection, connectionExpression }) => [
    name,
    [kind, document.connections[connection]?.name, connectionExpression].filter(Boolean).join(' '),
  ]);
  const choices = [document, taskOf(document, 'Loud'), taskOf(document, 'Quiet')].map(({ loggingMode, logging }) => ({
    loggingMode,
    ...logging,
    providers: logging?.providers.map((id) => document.logProviders[id].name),
  }));
  return [Object.fromEntries(providers), ...choices];
}

test('log providers come in with the choices of each executable, and go out the same', () => {
  const document = parsePackage(serialize(imported(logged).document)).document;
  expect(loggingOf(document)).toEqual([
    { Table: 'database Db', Text: 'textFile Trace "Trace"', Profiler: 'runLog', Unused: 'xmlFile' },
    {
      loggingMode: 'enabled',
      providers: ['Table', 'Profiler'],
      events: ['OnError', 'Diagnostic'],
      omittedColumns: { OnError: ['Computer', 'Operator', 'DataBytes'] },
    },
    { loggingMode: 'enabled', providers: ['Text'], events: ['OnProgress'], excludesEvents: true },
    { loggingMode: 'disabled' },
  ]);
  expect([errorsOf(document), document.inert]).toEqual([[], undefined]);
  expect(exported(document).text).toMatch(/LogProviderSQLProfiler.*ConfigString="Gone"/s);
  expect(loggingOf(imported(exported(asNative(document)).text).document)).toEqual(loggingOf(document));
});

test('edits to imported logging reach the export', () => {
  const edit = editorOf(imported(logged).document);
  const { connections, logging } = edit.document;
  const [db, trace] = ['Db', 'Trace'].map((name) => idOf(edit.document, name));
  edit.putConnection({ ...connections[db], name: 'Warehouse' }, db);
  const added = putLogProvider(edit, { name: 'Added', kind: 'xmlFile', connection: trace });
  edit.updatePackage({ logging: { ...logging, providers: [added], events: ['OnWarning', 'Diagnostic', 'OnError'] } });
  edit.updateTask(idOf(edit.document, 'Quiet'), { loggingMode: undefined });
  expect(loggingOf(imported(exported(edit.document).text).document)).toEqual(loggingOf(edit.document));
});
