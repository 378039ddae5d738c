import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dt } from '@millrace/shared/types';
import { button, column } from './editor-steps.ts';
import { expect, expectAccessible, test, writePackage } from './support/index.ts';

test('a column lights its way, a path shows its columns, and a search leads into another package', async ({
  designer,
  workspace,
}) => {
  const { page, canvas, editor } = designer;
  const int = dt('DT_I4');
  writePackage(workspace, 'Sales.mill.json', (flow) => {
    const sales = flow.table('source', 'Sales', { id: int, qty: int, price: int });
    const totals = flow.after(sales, 'derivedColumn', { name: 'Totals' });
    totals.output('Output').addColumn({ name: 'total', expression: 'qty * price' });
    const sort = flow.after(totals, 'sort');
    sort.input('Input').setColumnProperty(flow.column(sort, 'id'), 'keyPosition', -1);
    const both = flow.after(sort, 'multicast');
    const [facts, keys] = [
      flow.table('destination', 'Facts', { Total: int }),
      flow.table('destination', 'Keys', { id: int }),
    ];
    for (const sink of [facts, keys]) {
      flow.attach(both, sink);
      sink.input('Input').autoMap();
    }
    for (const end of [sales, facts, keys]) end.setValidateExternalMetadata(false);
  });
  writeFileSync(join(workspace, 'Damaged.mill.json'), '{');
  await designer.open('Sales.mill.json');
  const lit = canvas.locator('[data-status][data-lit]');

  await designer.edit('Sales', 'Inputs and Outputs');
  await editor.getByLabel('Name of price', { exact: true }).focus();
  await expect(lit).toHaveText([/Sales/, /Totals/, /Sort/, /Multicast/, /Facts/]);
  await expect(designer.path('Multicast', 'Facts').locator('[data-lit]')).toContainText('total');
  await expect(designer.path('Multicast', 'Keys').locator('[data-lit]')).toHaveCount(0);

  await button(canvas, 'Lineage of price').click();
  await expectAccessible(designer, '[role=dialog]');
  await button(page.getByRole('list', { name: 'Uses' }), 'Facts total is mapped to Total').click();
  await expect(column(designer, 'right', 'Total')).toHaveAttribute('aria-selected', 'true');
  await column(designer, 'left', 'id').click();
  await expect(button(canvas, 'Lineage of id')).toBeVisible();
  await expect(designer.node('Keys')).toHaveAttribute('data-lit');
  await button(canvas, 'Hide the lineage').click();
  await expect(lit).toHaveCount(0);

  await column(designer, 'right', 'Total').click();
  await expect(button(canvas, 'Lineage of total')).toBeVisible();
  await designer.edit('Multicast');
  await expect(lit).toHaveCount(0);

  await button(editor, 'Close the editor').click();
  await designer.path('Sort', 'Multicast').press('Enter');
  const path = canvas.getByRole('region', { name: 'Path' });
  await expect(path).toContainText('4 columns · Sorted by id descending');
  await button(path, 'total DT_I4 Sales.qty and Sales.price').click();
  await expect(button(canvas, 'Lineage of total')).toBeVisible();
  await expectAccessible(designer, 'section[aria-label=Path]');

  await page.keyboard.press('Control+Shift+F');
  const search = page.getByRole('dialog', { name: 'Find in every package' });
  await search.getByLabel('Table or column').fill('[Customers].joined_on');
  await expect(search.getByRole('listitem').first()).toContainText(/Copy customers.*reads joined_on/);
  await expect(search).toContainText('was not searched: Damaged.mill.json');
  await expectAccessible(designer, '[role=dialog]');
  await page.keyboard.press('Enter');
  await expect(column(designer, 'left', 'joined_on')).toHaveAttribute('aria-selected', 'true');
  await expect(button(canvas, 'Lineage of joined_on')).toBeVisible();
});
