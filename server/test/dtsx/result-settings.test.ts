// Settings of SSIS that can change a result: each works, or stops a run where it could matter.
import { describe, expect, it } from 'vitest';
import { folderWith } from '../ssis/files.ts';
import { component, dataFlow, dts, int, manager, packageOf, ref, source, task, text, variable } from './fixtures.ts';
import { editorOf, errorsOf, exported, idOf, imported } from './round-trip.ts';

const db = manager('Db', 'OLEDB', { ConnectionString: 'Provider=SQLOLEDB;Data Source=db' });
const money = { dataType: 'cy' };

const flowOf = (managers, components, settings) =>
  packageOf(
    [
      dts('ConnectionManagers', {}, managers),
      dts('Executables', {}, dataFlow(components, components.length > 1 ? ['Read.Out > It.In'] : [])),
    ],
    settings,
  );

const stopsOf = (dtsx) =>
  errorsOf(imported(dtsx).document)
    .filter(({ code }) => code === 'setting-inert')
    .map(({ message }) => /^Flow has (.*), which/.exec(message)[1]);

/** A file of id and name, in which only these columns have a text qualifier. */
function file(name, qualified, number) {
  const column = (ObjectName, DataType, ColumnDelimiter) =>
    dts('FlatFileColumn', {
      ...{ ColumnType: 'Delimited', ColumnDelimiter, DataType, ObjectName },
      ...(qualified.includes(ObjectName) && { TextQualified: 'True' }),
    });
  const layout = { Format: 'Delimited', TextQualifier: '_x0022_', CodePage: 1252, ConnectionString: `${name}.csv` };
  const columns = [column('id', 3, '_x002C_'), column('name', 130, '_x000A_')];
  return manager(name, 'FLATFILE', layout, dts('FlatFileColumns', {}, columns), number);
}

const fileSource = (columns = { id: int, name: text }) =>
  component('Read', 'Microsoft.FlatFileSource', { connection: 'in', outputs: { Out: { columns, external: columns } } });

describe('a locale that Millrace does not list', () => {
  const after = (className, input, columns = {}) => [
    source('Read', 'SELECT * FROM t', { id: int, name: text, price: money }),
    component('It', `Microsoft.${className}`, {
      connection: input.external && 'Db',
      properties: { OpenRowset: 't' },
      inputs: { In: input },
      outputs: input.external ? {} : { Out: { through: 'In', columns } },
    }),
  ];
  const reading = (name) => ({ columns: { [`Read.Out.${name}`]: {} } });
  const converting = (name, type) =>
    after('DataConvert', reading(name), {
      made: { ...type, properties: { SourceInputColumnLineageID: ref(`Read.Out.${name}`) } },
    });
  const casting = (name, cast, type) =>
    after('DerivedColumn', reading(name), {
      made: { ...type, properties: { Expression: cast + ref(`Read.Out.${name}`) } },
    });
  const loading = (name, type) => after('OLEDBDestination', { ...reading(name), external: { [name]: type } });
  const stopsUnder = (components) => stopsOf(flowOf([db, file('in', [], 2)], components, { LocaleID: 5127 }));

  it.each([
    ['converts text to a date', converting('name', { dataType: 'dbDate' })],
    ['converts money to text', converting('price', text)],
    ['casts text to money', casting('name', '(DT_CY)', money)],
    ['casts money to text', casting('price', '(DT_WSTR,20)', text)],
    ['loads text as money', loading('name', money)],
    ['reads money from a file', [fileSource({ id: money, name: text })]],
  ])('stops a component that %s', (_, components) => {
    expect(stopsUnder(components)).toEqual([expect.stringMatching(/^LocaleID 5127 \(taken as de-DE\) in (It|Read)$/)]);
  });

  it.each([
    ['converts text to an integer', converting('name', int)],
    ['casts an integer to money', casting('id', '(DT_CY)', money)],
    ['casts an integer to text', casting('id', '(DT_WSTR,20)', text)],
    ['loads money as money', loading('price', money)],
    ['reads integers and text from a file', [fileSource()]],
  ])('does not stop one that %s', (_, components) => {
    expect(stopsUnder(components)).toEqual([]);
  });
});

describe('a text qualifier on some columns only', () => {
  it('is written on those alone, and is exported so', () => {
    const write = component('It', 'Microsoft.FlatFileDestination', {
      properties: { Overwrite: true },
      connection: 'out',
      inputs: { In: { columns: { 'Read.Out.id': {}, 'Read.Out.name': {} }, external: { id: int, name: text } } },
    });
    const dtsx = flowOf([file('in', ['name'], 1), file('out', ['name'], 2)], [fileSource(), write]);
    const folder = folderWith({ 'in.csv': '1,"Ann, Bo"\n', 'Copy.dtsx': exported(imported(dtsx).document).text });
    const { status, stderr } = folder.millrace('run', 'Copy.dtsx');
    expect(status, stderr).toBe(0);
    expect(folder.read('out.csv')).toBe('1,"Ann, Bo"\n');
  });

  it('stops a source whose text would keep its quotes', () => {
    expect(stopsOf(flowOf([file('in', ['id'], 1)], [fileSource()]))).toEqual(['TextQualified off for name in Read']);
  });
});

it("a Slowly Changing Dimension that compares with a member's past rows stops a run", () => {
  const stopsWith = (ColumnType, CurrentRowWhere) => {
    const dimension = component('It', 'Microsoft.SCD', {
      connection: 'Db',
      properties: { SqlCommand: 'SELECT [name] FROM [t]', UpdateChangingAttributeHistory: true, CurrentRowWhere },
      inputs: { In: { columns: { 'Read.Out.name': { properties: { ColumnType } } }, external: { name: text } } },
    });
    return stopsOf(flowOf([db], [source('Read', 'SELECT name FROM s', { name: text }), dimension]));
  };
  expect(stopsWith(2, '[until] IS NULL')).toEqual(['UpdateChangingAttributeHistory in It']);
  expect([...stopsWith(2, ''), ...stopsWith(3, '[until] IS NULL')]).toEqual([]);
});

it('a parameter that is bound as VARCHAR stays so, until that is turned off', () => {
  const data = `<SQLTask:SqlTaskData xmlns:SQLTask="www.microsoft.com/sqlserver/dts/tasks/sqltask" SQLTask:Connection="Db"
    SQLTask:SqlStatementSource="PRINT ?"><SQLTask:ParameterBinding SQLTask:ParameterName="0" SQLTask:DataType="129"
    SQLTask:DtsVariableName="User::Code" SQLTask:ParameterDirection="Input"/></SQLTask:SqlTaskData>`;
  const { document, notes } = imported(
    packageOf([
      dts('ConnectionManagers', {}, db),
      dts('Variables', {}, variable('Code', 8, 'a')),
      dts('Executables', {}, task('Ask', 'Microsoft.ExecuteSQLTask', dts('ObjectData', {}, data))),
    ]),
  );
  const [id, parameter] = [idOf(document, 'Ask'), { variable: 'User::Code', direction: 'input' }];
  expect([notes, document.tasks[id].properties.parameters]).toEqual([[], [{ ...parameter, asVarchar: true }]]);
  expect(exported(document).text).toContain('SQLTask:DataType="129"');
  const edit = editorOf(document);
  edit.setTaskProperty(id, 'parameters', [parameter]);
  expect(exported(edit.document).text).toContain('SQLTask:DataType="130"');
});
