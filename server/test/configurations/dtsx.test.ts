import { createEnvironment } from '@millrace/shared/analysis';
import { propertyPathsOf, resolvePath } from '@millrace/shared/dtsx';
import { expect, test } from 'vitest';
import { dataFlow, dts, guid, int, manager, packageOf, source, task, variable } from '../dtsx/fixtures.ts';
import { editorOf, errorsOf, exported, idOf, imported } from '../dtsx/round-trip.ts';
import { ConfiguredPackage, ofConnection, ofVariable } from './fixtures.ts';

const database = manager('Db', 'OLEDB', {
  Retain: 'True',
  ConnectionString: 'Data Source=db;User ID=etl;Provider=SQLOLEDB;',
});
const expression = (Name, text) => dts('PropertyExpression', { Name }, text);
const withExpressions = (xml, ...all) => xml.replace('<DTS:ObjectData>', (start) => all.join('') + start);
const elementsIn = (text, tag) =>
  [...text.matchAll(new RegExp(`<DTS:${tag}\\s[^<]*`, 'g'))].map(([found]) =>
    found
      .replace(/\s*\/?>/, ' ')
      .trim()
      .split(/\s+/)
      .sort()
      .join(' '),
  );

test('every kind of configuration is read, and goes back as it came', () => {
  const ConfigurationVariable = ofVariable('Region');
  const all = [
    { ConfigurationString: 'User::Region', ConfigurationVariable },
    { ConfigurationString: 'a.dtsConfig', ConfigurationType: 1 },
    { ConfigurationString: 'REGION', ConfigurationType: 2, ConfigurationVariable },
    { ConfigurationString: 'Etl\\Region', ConfigurationType: 3, ConfigurationVariable },
    { ConfigurationString: 'FILE', ConfigurationType: 5, Description: 'Kept' },
    { ConfigurationString: '"Db";"[dbo].[Settings]";"Live";', ConfigurationType: 7 },
    { ConfigurationString: 'TABLE', ConfigurationType: 9 },
  ].map((each, index) =>
    dts('Configuration', { ...each, CreationName: '', DTSID: guid(index + 10), ObjectName: `C${index}` }),
  );
  const text = packageOf(
    [
      dts('ConnectionManagers', {}, database),
      dts('Configurations', {}, all),
      dts('Variables', {}, variable('Region', 8, '')),
    ],
    { EnableConfig: 'True' },
  );
  const { document } = imported(text);
  expect(document.configurations.map(({ kind }) => kind)).toEqual([
    'parent',
    'file',
    'environment',
    'windows',
    'file',
    'table',
    'table',
  ]);
  expect(document.configurations.slice(4)).toMatchObject([
    { indirect: true },
    { source: '[dbo].[Settings]', filter: 'Live', connection: idOf(document, 'Db') },
    { source: 'TABLE', indirect: true },
  ]);
  expect(document.connections[idOf(document, 'Db')].retainSameConnection).toBe(true);
  expect(elementsIn(exported(document).text, 'Configuration')).toEqual(elementsIn(text, 'Configuration'));

  const [refusal, ...others] = errorsOf(document);
  expect([refusal.message, others]).toEqual([expect.stringContaining('C3 cannot be read'), []]);
  const edit = editorOf(document);
  refusal.fixes[0].apply(edit);
  expect(errorsOf(edit.document)).toEqual([]);
  expect(imported(text.replace('DTS:EnableConfig="True"', '')).document.disableConfigurations).toBe(true);
});

test('a path can name a connection by its GUID', () => {
  const { document } = imported(packageOf([dts('ConnectionManagers', {}, database)]));
  const paths = propertyPathsOf(document, createEnvironment({}));
  expect(resolvePath(paths, ofConnection(guid(1))).target.owner).toEqual({ connection: idOf(document, 'Db') });
});

test('those made in Millrace are exported, apart from one that is switched off', () => {
  const pack = new ConfiguredPackage();
  const table = { kind: 'table', connection: pack.db, source: 'Settings', filter: 'Live' };
  pack.configure(table, { kind: 'file', source: 'off.dtsConfig', disabled: true });
  const { text, notes } = exported(pack.document);
  const { document } = imported(text);
  expect(document.configurations).toMatchObject([{ ...table, connection: idOf(document, 'Db') }]);
  expect(document.disableConfigurations).toBeUndefined();
  expect(notes.map(({ message }) => message)).toContainEqual(expect.stringContaining('C2 is left out'));
});

test('expressions on the common settings are taken over, and only one that matters and is lacking is an obstacle', () => {
  const ofFlow = [
    expression('DefaultBufferSize', '100'),
    expression('LocaleID', '1031'),
    expression('[Read].[ValidateExternalMetadata]', 'false'),
  ];
  const text = packageOf([
    expression('MaxConcurrentExecutables', '2'),
    dts('ConnectionManagers', {}, withExpressions(database, expression('Description', '"x"'))),
    dts('Executables', {}, [
      task('Group', 'STOCK:SEQUENCE', [expression('MaximumErrorCount', '5'), expression('Name', '"Other"')]),
      dataFlow([source('Read', 'SELECT id FROM t', { id: int })], [], ofFlow.join('')),
    ]),
  ]);
  const { document } = imported(text);
  expect([document.propertyExpressions, document.inert]).toEqual([{ maxConcurrentExecutables: '2' }, undefined]);
  expect(document.tasks[idOf(document, 'Group')].propertyExpressions).toEqual({ maxErrors: '5', name: '"Other"' });
  expect(document.tasks[idOf(document, 'Flow')].inert).toMatchObject([
    { kind: 'propertyExpression', name: 'LocaleID' },
  ]);
  expect(elementsIn(exported(document).text, 'PropertyExpression').sort()).toEqual(
    elementsIn(text, 'PropertyExpression').sort(),
  );
});

test.each([
  ['', { rowDelimiter: '"\\n"' }],
  ['C:_x005C_a.csv', undefined],
])('an expression on a RowDelimiter that was saved as %j', (RowDelimiter, expected) => {
  const columns = dts('FlatFileColumns', {}, dts('FlatFileColumn', { ColumnDelimiter: '_x000A_', ObjectName: 'a' }));
  const file = withExpressions(
    manager('File', 'FLATFILE', { RowDelimiter, ConnectionString: 'a.csv' }, columns),
    expression('RowDelimiter', '"\\n"'),
  );
  const { document, notes } = imported(packageOf([dts('ConnectionManagers', {}, file)]));
  expect([document.connections[idOf(document, 'File')].propertyExpressions, document.inert]).toEqual([
    expected,
    undefined,
  ]);
  expect(notes).toHaveLength(expected ? 0 : 1);
  expect(elementsIn(exported(document).text, 'PropertyExpression')).toHaveLength(1);
});
