import ExcelJS from 'exceljs';
import { expect, test } from 'vitest';
import { RunnablePackage } from '../tasks/package.ts';
import { component, dataFlow, dts, errorOutput, guid, manager, packageOf, task, text, variable } from './fixtures.ts';
import { componentOf, editorOf, errorsOf, exported, idOf, imported } from './round-trip.ts';

const before = 'Provider=Microsoft.ACE.OLEDB.12.0;Extended Properties=Excel 12.0;Data Source=';
const overOleDb = 'ADO.NET:System.Data.OleDb.OleDbConnection, System.Data, Version=4.0.0.0, Culture=neutral';
const city = { city: text };

const flow = dataFlow(
  [
    component('Sheet', 'Microsoft.ExcelSource', {
      properties: { AccessMode: 1, OpenRowset: '', OpenRowsetVariable: 'User::Table' },
      connection: 'Book',
      outputs: {
        Out: { columns: city, external: city },
        Bad: { ...errorOutput, columns: { ...city, ...errorOutput.columns } },
      },
    }),
    component('Keep', 'Microsoft.RecordsetDestination', {
      properties: { VariableName: 'User::Rows' },
      inputs: { In: { columns: { 'Sheet.Out.city': {} } } },
    }),
  ],
  ['Sheet.Out > Keep.In'],
);

/** As Microsoft's guide has it: an ADO.NET manager lists the sheets, and an Excel Source takes each from a variable. */
function loopOverSheets(path, expressions = {}) {
  const computed = Object.entries(expressions).map(([Name, text]) => dts('PropertyExpression', { Name }, text));
  const sheets = manager('Sheets', overOleDb, { ConnectionString: before + path });
  const enumerator = dts('ObjectData', {}, `<FEESchemaRowset Connection="${guid(1)}" Schema="Tables" />`);
  const loop = task('Loop', 'STOCK:FOREACHLOOP', [
    dts('ForEachEnumerator', { CreationName: 'Microsoft.ForEachSchemaRowsetEnumerator' }, enumerator),
    dts('Executables', {}, flow),
    dts('ForEachVariableMappings', {}, dts('ForEachVariableMapping', { ValueIndex: 2, VariableName: 'User::Table' })),
  ]);
  return packageOf([
    dts(
      'ConnectionManagers',
      {},
      sheets.replace('<DTS:ObjectData>', `${computed.join('')}$&`),
      manager('Book', 'EXCEL', { ConnectionString: `${before}book.xlsx` }, '', 2),
    ),
    dts('Variables', {}, variable('Table', 8, 'West$'), variable('Rows', 13, '')),
    dts('Executables', {}, loop),
  ]);
}

/** What each turn put into the variables: the sheet's name, and then its first cell. */
async function turnsOf(document) {
  const [pack, workbook, seen] = [new RunnablePackage(document), new ExcelJS.Workbook(), []];
  for (const [name, cell] of Object.entries({ West: 'Bath', "St. Ann's": 'Hull', 2024: 'York' }))
    workbook.addWorksheet(name).addRows([['city'], [cell]]);
  pack.write('book.xlsx', await workbook.xlsx.writeBuffer());
  const hear = ({ kind, value }) => kind === 'assigned' && seen.push(value.rows?.[0][0] ?? value);
  return (await pack.start({ hear })).error ?? seen;
}

const turns = ["'2024$'", 'York', "'St# Ann''s$'", 'Hull', 'West$', 'Bath'];

test.each([
  ['its string', 'book.xlsx', {}],
  ['an expression on ServerName', 'old.xlsx', { ServerName: '"book.xlsx"' }],
  ['an expression on ConnectionString', 'old.xlsx', { ConnectionString: `"${before}" + "book.xlsx"` }],
])("a loop reads each sheet of the workbook in %s, under the driver's name", async (_, path, expressions) => {
  const { document } = imported(loopOverSheets(path, expressions));
  expect(errorsOf(document)).toEqual([]);
  expect(await turnsOf(document)).toEqual(turns);
  const { text } = exported(document);
  for (const part of [overOleDb, ...Object.keys(expressions).map((name) => `DTS:Name="${name}"`)])
    expect(text).toContain(part);
  expect(imported(text).document).toMatchObject({ tasks: document.tasks, connections: document.connections });
});

test('a loop names a workbook that is not there', async () => {
  const { message } = await turnsOf(imported(loopOverSheets('none.xlsx')).document);
  expect(message).toMatch(/There is no file .*none\.xlsx/);
});

test('export takes a sheet from a variable, and from no other expression', () => {
  const { document } = imported(loopOverSheets('book.xlsx'));
  const [edit, owner] = [editorOf(document), { component: idOf(document, 'Sheet') }];
  edit.setPropertyExpression(owner, 'sheet', '@[System::PackageName]');
  expect(componentOf(imported(exported(edit.document).text).document, 'Sheet').propertyExpressions).toEqual({
    sheet: '@[System::PackageName]',
  });
  edit.setPropertyExpression(owner, 'sheet', 'UPPER(@[User::Table])');
  expect(() => exported(edit.document)).toThrow(/Sheet .*Put it in a variable/);
});
