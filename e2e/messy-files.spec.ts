import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import ExcelJS from 'exceljs';
import iconv from 'iconv-lite';
import { button, choose, destination, expectStatus, fillIn, pickConnection, showTab } from './editor-steps.ts';
import type { Designer } from './support/designer.ts';
import { expect, test } from './support/index.ts';

const longName = 'Lang '.repeat(30);
const sales = `Umsätze März;;;

Name;PLZ;Datum;Betrag
"Meier; Söhne";01067;13.03.2024;1.205,99
;;;
Østergaard €;10115;14.03.2024;k.A.
${longName};80331;15.03.2024;-0,50
Kurz;01067
`.replaceAll('\n', '\r\n');

async function stock() {
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet('Read me').addRow(['Exported from the shop']);
  workbook
    .addWorksheet('Stock')
    .addRows([
      ['Stock list'],
      [],
      ['SKU', 'Counted', 'Units'],
      ['00101', new Date('2024-03-01'), 3],
      ['00102', new Date('2024-03-02'), { error: '#N/A' }],
      ['Total', null, { formula: 'SUM(C4:C5)', result: 3 }],
    ]);
  return Buffer.from(await workbook.xlsx.writeBuffer());
}

async function addSource(designer: Designer, name: string, buffer: Buffer) {
  const files = await designer.tab('Files');
  await files.locator('input[type=file]').setInputFiles({ name, mimeType: 'application/octet-stream', buffer });
  await files.getByText(name).dragTo(designer.canvas, { targetPosition: { x: 240, y: 100 } });
}

async function retype(designer: Designer, column: string, type: string) {
  await showTab(designer, 'Inputs and Outputs');
  await button(designer.editor, new RegExp(`^Type of ${column}`)).click();
  await choose(designer.page.getByLabel('Data type'), type);
  await designer.page.keyboard.press('Escape');
}

async function addAfter(designer: Designer, source: string, title: string, output: 'Output' | 'Errors') {
  await designer.add(title, { x: output === 'Output' ? 130 : 360, y: 260 });
  await designer.connect(source, title, { output });
  await designer.edit(title);
}

async function createTable({ editor, page }: Designer) {
  await button(editor, 'New table…').click();
  await button(page.getByRole('dialog'), 'Create table').click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

async function keepRejects(designer: Designer, path: string) {
  const { editor, page, problems } = designer;
  await button(editor, 'New connection…').click();
  await fillIn(page.getByRole('dialog'), { Path: path });
  await button(page.getByRole('dialog'), 'Create').click();
  await designer.tab('Problems');
  await button(problems, 'Redirect failing rows').click();
}

test('a messy CSV and a workbook go into PostgreSQL, and their rejects are kept', async ({
  designer,
  workspace,
  postgres,
}) => {
  test.slow();
  const { editor, page } = designer;
  const dialog = page.getByRole('dialog');
  await designer.newPackage('Sales');
  await addSource(designer, 'sales.csv', iconv.encode(sales, 'windows-1252'));
  await expect(designer.problems).toHaveText([/is not utf-8 text/]);
  await choose(editor.getByLabel('Encoding'), 'Windows-1252');
  await editor.getByText('Check PLZ and Betrag').click();
  await expect(editor.getByText('it has "k.A." among its numbers')).toBeVisible();
  await retype(designer, 'Betrag', 'DT_NUMERIC');
  await showTab(designer, 'Connection Properties');
  await expect(editor.getByText('line 6: Betrag is "k.A."')).toBeVisible();

  await addAfter(designer, 'sales', destination, 'Output');
  await button(editor, 'New connection…').click();
  await dialog.getByLabel('Kind').selectOption('PostgreSQL');
  await dialog.getByLabel('Kept in').selectOption('workspace');
  // The form has a port but no login, so only the pasted string can connect.
  await fillIn(dialog, { Port: String(postgres.settings.port), 'Connection string': postgres.url });
  await button(dialog, 'Test Connection').click();
  await expect(dialog.getByRole('status')).toContainText('Connected');
  await button(dialog, 'Create').click();
  await createTable(designer);

  await addAfter(designer, 'sales', 'Flat File Destination', 'Errors');
  await pickConnection(designer, 'sales.csv');
  await expect(designer.problems.first()).toContainText('would write to the file that sales reads');
  await keepRejects(designer, 'rejects/sales.csv');
  await designer.run();
  expect(await postgres.query('SELECT * FROM sales')).toEqual([
    ['Meier; Söhne', '01067', '2024-03-13', '1205.99'],
    [longName, '80331', '2024-03-15', '-0.50'],
  ]);
  const rejects = (await readFile(join(workspace, 'rejects/sales.csv'), 'utf8')).trim().split('\n').slice(1);
  expect(rejects).toEqual([
    expect.stringMatching(/^Østergaard €;10115;14\.03\.2024;k\.A\.,.*,Betrag,k\.A\.,/),
    expect.stringMatching(/^Kurz;01067,.*2 values instead of 4/),
  ]);

  await designer.newPackage('Stock');
  await addSource(designer, 'stock.xlsx', await stock());
  await editor.getByText('Check SKU and Units').click();
  await expect(editor.getByText('One row has "Total" here')).toBeVisible();
  await editor.getByText('More', { exact: true }).click();
  await fillIn(editor, { 'Rows to skip at the end': '1' });
  await retype(designer, 'Units', 'DT_I4');
  await addAfter(designer, 'stock', destination, 'Output');
  await pickConnection(designer, 'postgres');
  await createTable(designer);
  await expectStatus(designer, destination, 'VS_ISVALID');
  await addAfter(designer, 'stock', 'Flat File Destination', 'Errors');
  await keepRejects(designer, 'rejects/stock.csv');
  await designer.run();
  expect(await postgres.query('SELECT * FROM stock')).toEqual([['00101', '2024-03-01', '3']]);
  expect(await readFile(join(workspace, 'rejects/stock.csv'), 'utf8')).toMatch(/00102.*,Units,"#N\/A",/);
});
