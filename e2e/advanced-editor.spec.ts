import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { dt } from '@millrace/shared/types';
import { Flow } from '../shared/test/flow.ts';
import { button, column, expectStatus, fillIn, problemCard, showTab } from './editor-steps.ts';
import type { Designer } from './support/designer.ts';
import { expect, expectAccessible, test } from './support/index.ts';

/** A source and a destination on tables that are only described, and so are not validated. */
function copyFlow(from, to) {
  const flow = new Flow();
  const ends = [flow.table('source', 'From', from), flow.table('destination', 'To', to)];
  for (const end of ends) end.setValidateExternalMetadata(false);
  flow.attach(...ends);
  return flow;
}

async function open(designer: Designer, workspace: string, { document }: Flow) {
  await writeFile(join(workspace, 'Test.mill.json'), JSON.stringify(document));
  await designer.open('Test.mill.json');
}

test('a thousand columns are mapped by name, by near name and by keyboard', async ({ designer, workspace }) => {
  const { editor, page } = designer;
  const text = dt('DT_WSTR', 20);
  const many = (spell) => Object.fromEntries(Array.from({ length: 997 }, (_, index) => [spell(index), text]));
  const from = { ...many((index) => `col_${index}`), cust_nm: text, price: dt('DT_NUMERIC', 10, 2), memo: text };
  const to = { Price: dt('DT_I4'), ...many((index) => `Col${996 - index}`), CustomerName: text, Remark: text };
  await open(designer, workspace, copyFlow(from, to));
  await designer.edit('To');
  await button(editor, 'Auto-map').click();
  await expect(editor.getByRole('status')).toHaveText('998 of 1000 mapped');
  expect(await editor.getByRole('option').count()).toBeLessThan(60);
  await expectAccessible(designer);

  await button(editor, 'More ways to map').click();
  await page.getByRole('menuitem', { name: 'Map the remaining columns…' }).click();
  await expect(page.getByRole('dialog').getByRole('checkbox')).toHaveAccessibleName('cust_nm → CustomerName');
  await button(page.getByRole('dialog'), 'Map 1').click();

  await button(editor, 'Unmapped only').click();
  await expect(editor.getByRole('option')).toHaveText([/^memo/, /^Remark/]);
  await editor.getByRole('listbox', { name: 'Input columns' }).focus();
  for (const key of ['Home', 'Enter', 'Home', 'Enter']) await page.keyboard.press(key);
  await expect(editor.getByRole('status')).toHaveText('1000 of 1000 mapped');

  await showTab(designer, 'Properties');
  await designer.problems.getByText('would lose its decimals').click();
  for (const end of [column(designer, 'left', 'price'), column(designer, 'right', 'Price')]) {
    await expect(end).toBeInViewport();
    await expect(end).toHaveAttribute('aria-selected', 'true');
  }
  await editor.getByRole('listbox', { name: 'Input columns' }).press('Delete');
  await expectStatus(designer, 'To', 'VS_ISVALID');
});

test('columns are renamed and retyped in bulk, and mapped by a prefix and by position', async ({
  designer,
  workspace,
}) => {
  const { editor, page } = designer;
  const dialog = page.getByRole('dialog');
  const typed = (type, ...names) => Object.fromEntries(names.map((name) => [name, dt(type)]));
  await open(
    designer,
    workspace,
    copyFlow(typed('DT_WSTR', 'qty_in', 'qty_out', 'a', 'b'), typed('DT_I4', 'In', 'Out', 'x', 'y')),
  );

  await designer.edit('From', 'Inputs and Outputs');
  await editor.getByLabel('Filter columns').fill('qty');
  await button(editor.getByRole('region', { name: 'Output columns' }), 'Change all 2…').click();
  await fillIn(dialog, { 'Find in names': 'qty_', 'Add a prefix': 'src_' });
  await dialog.getByLabel('Data type').selectOption('DT_I4');
  await expectAccessible(designer, '[role=dialog]');
  await button(dialog, 'Apply').click();

  await designer.edit('To');
  await button(editor, 'Auto-map').click();
  await dialog.getByLabel('Match by').selectOption('affixes');
  await fillIn(dialog, { Prefix: 'src_' });
  await expectAccessible(designer, '[role=dialog]');
  await button(dialog, 'Map 2').click();
  await expect(column(designer, 'left', 'src_out')).toHaveAccessibleName('src_out, DT_I4, mapped to Out');

  await button(editor, 'Auto-map').click();
  await dialog.getByLabel('Match by').selectOption('position');
  await dialog.getByLabel('a → x').uncheck();
  await button(dialog, 'Map 1').click();
  await expect(column(designer, 'right', 'x')).toHaveAccessibleName(/unmapped$/);
  await expect(column(designer, 'right', 'y')).toHaveAccessibleName(/mapped to b,/);
});

test('columns and outputs are edited where the component allows it', async ({ designer, workspace }) => {
  const { editor, page } = designer;
  const flow = new Flow();
  const source = flow.table('source', 'From', { id: dt('DT_I4'), name: dt('DT_WSTR', 20) });
  source.setValidateExternalMetadata(false);
  flow.after(source, 'scriptTransform', { name: 'Script' });
  await open(designer, workspace, flow);

  await designer.edit('From', 'Inputs and Outputs');
  const type = button(editor, /^Type of name/);
  await type.click();
  const picker = page.getByRole('dialog');
  await picker.getByLabel('Length').fill('5000');
  await page.keyboard.press('Enter');
  await expect(picker.getByRole('alert')).toHaveText('DT_WSTR needs a length from 1 to 4000, not 5000.');
  await picker.getByLabel('No limit').check();
  await expect(type).toHaveText('DT_WSTR(max)');
  await picker.getByLabel('Inferred').check();
  await expect(type).toHaveText('DT_WSTR(20)');
  await page.keyboard.press('Escape');

  await editor.getByLabel('already sorted').check();
  await expect(problemCard(designer)).toContainText('sort key positions');
  await fillIn(editor, { 'Sort key position of id': '1', 'Name of name': 'full_name' });
  await expectAccessible(designer);
  await showTab(designer, 'Error Output');
  await editor.getByLabel('On truncation: All').selectOption('Ignore failure');
  await expect(editor.getByLabel('On truncation: full_name')).toHaveValue('ignore');
  await expectStatus(designer, 'From', 'VS_ISVALID');

  await designer.edit('Script', 'Input Columns');
  await editor.getByLabel('Use full_name').check();
  await editor.getByLabel('Usage of full_name').selectOption('Read-write');
  await expectAccessible(designer);
  await showTab(designer, 'Inputs and Outputs');
  await button(editor, 'Add output').click();
  await editor.getByLabel('Synchronous input').selectOption('None (asynchronous)');
  await fillIn(editor, { 'Output name': 'Totals' });
  await button(editor.getByRole('region', { name: 'Output columns' }), 'Add column').click();
  await expect(button(editor, 'Totals')).toHaveAttribute('aria-pressed', 'true');
  await expect(button(editor, /^Type of Column/)).toHaveText('DT_WSTR(50)');
  await expect(designer.node('Script').locator('[data-output="Totals"]')).toBeVisible();
});
