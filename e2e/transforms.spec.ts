import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  button,
  choose,
  createConnection,
  destination,
  draftConnection,
  fillIn,
  pickConnection,
  pickTable,
  showTab,
  write,
} from './editor-steps.ts';
import { expect, sqliteIn, test } from './support/index.ts';

const sales = 'sale;shop;qty\n1;10;2\n2;20;many\n3;20;7\n4;10;30\n';

test('a flow of transforms is built in their editors, and its bad row is redirected', async ({
  designer,
  workspace,
}) => {
  const { page, editor } = designer;
  const database = sqliteIn(workspace);
  await database.query(`
    CREATE TABLE shops (shop INT, town VARCHAR(20));
    INSERT INTO shops VALUES (10, 'York'), (20, 'Bath')`);
  await designer.newPackage('Sales');
  const chain = ['Flat File Source', 'Data Conversion', 'Lookup', 'Derived Column', destination];
  for (const [index, title] of chain.entries()) await designer.add(title, { x: 125, y: 45 + index * 88 });
  await designer.add('Flat File Destination', { x: 385, y: 221 });
  for (const [index, title] of chain.slice(1).entries()) await designer.connect(chain[index], title);

  await test.step('an uploaded file is previewed', async () => {
    await designer.edit('Flat File Source');
    const dialog = await draftConnection(designer, 'Sales', { title: 'File', fields: {} });
    const chooser = page.waitForEvent('filechooser');
    await button(dialog, 'Upload').click();
    await (await chooser).setFiles({ name: 'sales.csv', mimeType: 'text/csv', buffer: Buffer.from(sales) });
    await expect(dialog.getByLabel('Path')).toHaveValue(/sales\.csv$/);
    await button(dialog, 'Create').click();
    await expect(editor.getByRole('table', { name: 'File preview' })).toContainText('many');
    await expect(editor.getByLabel('Delimiter', { exact: true }).locator(':checked')).toHaveText('Semicolon');
  });

  await test.step('a conversion redirects its errors', async () => {
    await designer.edit('Data Conversion');
    await choose(editor.getByLabel('Convert a column'), 'qty');
    await fillIn(editor, { 'Output name of qty': 'quantity' });
    await button(editor, /^Type of qty/).click();
    await page.getByLabel('Data type').selectOption('DT_I4');
    await page.keyboard.press('Escape');
    await showTab(designer, 'Error Output');
    await editor.getByLabel('On error: quantity').selectOption('Redirect row');
    await designer.connect('Data Conversion', 'Flat File Destination', { output: 'Errors' });
    await designer.edit('Flat File Destination');
    await createConnection(designer, 'Rejects', { title: 'File', fields: { Path: 'rejects.csv' } });
  });

  await test.step('a lookup adds a column', async () => {
    await designer.edit('Lookup');
    await createConnection(designer, 'Store', database);
    await pickTable(designer, 'shops');
    await showTab(designer, 'Lookup');
    await choose(editor.getByLabel('Add a key'), 'shop');
    await editor.getByLabel('Add of town').check();
  });

  await test.step('an expression is completed, checked and typed', async () => {
    const variables = await designer.tab('Variables');
    await button(variables, 'New variable…').click();
    await fillIn(page.getByRole('dialog'), { Name: 'Unit', Value: 'sacks' });
    await button(page.getByRole('dialog'), 'Create').click();

    await designer.edit('Derived Column');
    await button(editor, /^Add a/).click();
    await editor.getByRole('textbox', { name: /^(Column|Name|Output name) of/ }).fill('label');
    const expression = editor.getByRole('textbox', { name: /^Expression of/ });
    await expression.click();
    await page.keyboard.type('tow');
    await page.getByRole('listbox', { name: 'Completions' }).getByText('town').click();
    await expect(editor.getByRole('status')).toHaveText('Gives DT_WSTR(20)');

    await write(expression, 'town + amount');
    await showTab(designer, 'Properties');
    await designer.tab('Problems');
    await designer.problems.getByText('amount').click();
    await expect(expression).toBeFocused();
    await page.keyboard.insertText('": " + (DT_WSTR, 9) (quantity * 2) + " " + @[User::Unit]');
    await expect(editor.getByRole('status')).toHaveText(
      'Gives DT_WSTR(max) · This DT_I4 may be truncated in DT_WSTR(9).',
    );
    await write(expression, (await expression.innerText()).replace('9', '11'));
    await expect(editor.getByRole('status')).toHaveText('Gives DT_WSTR(max)');
  });

  await test.step('the destination makes its own table', async () => {
    await designer.edit(destination);
    await pickConnection(designer, 'Store');
    await button(editor, 'New table…').click();
    await fillIn(page.getByRole('dialog'), { 'Table name': 'labels' });
    await button(page.getByRole('dialog'), 'Create table').click();
    await showTab(designer, 'Column Mapping');
    await expect(editor.getByRole('status')).toHaveText('6 of 6 mapped');
  });

  await designer.run();
  expect(await database.query('SELECT sale, label FROM labels ORDER BY sale')).toEqual([
    ['1', 'York: 4 sacks'],
    ['3', 'Bath: 14 sacks'],
    ['4', 'York: 60 sacks'],
  ]);
  const [header, rejected, ...rest] = (await readFile(join(workspace, 'rejects.csv'), 'utf8')).trim().split('\n');
  expect(header).toContain('ErrorCode');
  expect(rejected).toMatch(/^2,20,many,.*DT_I4/);
  expect(rest).toEqual([]);
});
