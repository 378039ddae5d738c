import { describe, expect, it } from 'vitest';
import { RunnablePackage } from '../tasks/package.ts';
import { Designer, int as integer } from '../transforms/designer.ts';
import { component, dataFlow, dts, errorOutput, int, manager, packageOf, source, variable } from './fixtures.ts';
import { editorOf, errorsOf, exported, idOf, imported } from './round-trip.ts';

const withExpression = (xml, Name, expression) =>
  xml.replace('<DTS:ObjectData>', (start) => dts('PropertyExpression', { Name }, expression) + start);

describe("an expression for a workbook's whole connection string", () => {
  const whole = String.raw`"Provider=Microsoft.ACE.OLEDB.12.0;Data Source=" + @[User::File] + ";Extended Properties=\"Excel 12.0;HDR=YES\";"`;
  const book = manager('Book', 'EXCEL', { ConnectionString: 'Provider=Microsoft.ACE.OLEDB.12.0;Data Source=old.xlsx' });
  const components = [
    component('Read', 'Microsoft.ExcelSource', {
      properties: { AccessMode: 0, OpenRowset: 'Sheet1$' },
      connection: 'Book',
      outputs: { Out: { columns: { id: int }, external: { id: int } }, Bad: errorOutput },
    }),
    component('Count', 'Microsoft.RowCount', {
      properties: { VariableName: 'User::Rows' },
      inputs: { In: {} },
      outputs: { Out: { through: 'In' } },
    }),
  ];
  const { document } = imported(
    packageOf([
      dts('ConnectionManagers', {}, withExpression(book, 'ConnectionString', whole)),
      dts('Variables', {}, variable('File', 8, 'new rows.xlsx'), variable('Rows', 3, 0)),
      dts('Executables', {}, dataFlow(components, ['Read.Out > Count.In'])),
    ]),
  );

  it('decides which file is read', async () => {
    const maker = new Designer();
    const rows = maker.rows({ id: integer }, [[1], [2], [3]]);
    maker.after(rows, 'excelDestination', { connection: maker.file('made.xlsx'), sheet: 'Sheet1' });
    await maker.run();
    const pack = new RunnablePackage(document);
    pack.write('new rows.xlsx', maker.read('made.xlsx', null));
    const { error, variables } = await pack.start();
    expect([error, variables['User::Rows']]).toEqual([undefined, '3']);
  });

  it('goes back as it came, and as an expression for the path once it is rewritten', () => {
    expect(exported(document).text).toContain(`DTS:Name="ConnectionString">${whole}<`);
    const [edit, id] = [editorOf(document), idOf(document, 'Book')];
    edit.putConnection({ ...document.connections[id], propertyExpressions: { path: '@[User::File]' } }, id);
    expect(exported(edit.document).text.match(/<DTS:PropertyExpression[^<]*/g)).toEqual([
      expect.stringContaining('DTS:Name="ExcelFilePath">@[User::File]'),
    ]);
  });
});

it('keeps an expression for the user of a database that has no driver, and finds no error in it', () => {
  const oracle = manager('Db', 'OLEDB', {
    ConnectionString: 'Data Source=ERP;User ID=etl;Provider=OraOLEDB.Oracle.1;',
  });
  const { document } = imported(
    packageOf([
      dts('ConnectionManagers', {}, withExpression(oracle, 'UserName', '@[User::Login]')),
      dts('Variables', {}, variable('Login', 8, 'etl')),
      dts('Executables', {}, dataFlow([source('Read', 'SELECT id FROM t', { id: int })], [])),
    ]),
  );
  expect(errorsOf(document)).toEqual([]);
  expect(document.inert).toBeUndefined();
  expect(Object.values(document.connections)[0].propertyExpressions).toEqual({ user: '@[User::Login]' });
  expect(exported(document).text).toContain('DTS:Name="UserName">@[User::Login]<');
});

it.each([
  ['ODBC', 'Driver={SQL Server};Server=db;', { database: 'a;b}', user: "o'neil" }, "Uid=o'neil;Database={a;b}}};"],
  [
    'ADO.NET:System.Data.Odbc.OdbcConnection',
    'Driver={SQLite3 ODBC Driver};',
    { path: 'a;b.db' },
    'Database={a;b.db};',
  ],
  ['OLEDB', 'Provider=SQLOLEDB;Data Source=db;', { database: 'a;b', user: '{a}' }, 'ID="{a}";Initial Catalog="a;b";'],
])('a value in a connection string for %s is quoted as its driver reads it', (creationName, text, changes, written) => {
  const { document } = imported(
    packageOf([dts('ConnectionManagers', {}, manager('Db', creationName, { ConnectionString: text }))]),
  );
  const [edit, id] = [editorOf(document), idOf(document, 'Db')];
  const connection = document.connections[id];
  edit.putConnection({ ...connection, settings: { ...connection.settings, ...changes } }, id);
  const xml = exported(edit.document).text;
  expect(xml.replaceAll('&quot;', '"')).toContain(written);
  expect(Object.values(imported(xml).document.connections)).toMatchObject([{ settings: changes }]);
});
