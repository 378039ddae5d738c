import { expect, expectAccessible, sqliteIn, test } from './support/index.ts';

test('the wizard reviews faults, creates missing tables, and generates packages that run', async ({
  designer,
  page,
  workspace,
}) => {
  const wizard = page.getByRole('dialog', { name: 'Generate packages' });
  const press = (name: string) => wizard.getByRole('button', { name, exact: true }).click();
  const reviewed = (name: string) => wizard.getByRole('listitem', { name, exact: true });

  await designer.open();
  await expect(designer.saveState).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('Generate packages');
  await page.keyboard.press('Enter');
  await wizard.getByLabel('Copy from').selectOption('shop');
  await wizard.getByLabel('Copy to').selectOption('warehouse');
  await wizard.getByLabel('Folder for the packages').fill('nightly/');
  await press('Next');

  await press('Tick all');
  await wizard.getByRole('checkbox', { name: 'large_orders' }).uncheck();
  await wizard.getByLabel('Destination of customers').fill('dimcustomer');
  await wizard.getByLabel('Destination of orders').fill('FactOrders');
  await wizard.getByLabel('Load of orders').selectOption('incremental');
  await expect(wizard.getByLabel('Key of orders')).toHaveValue('["order_id"]');
  await expect(wizard.getByRole('button', { name: 'Review' })).toBeDisabled();
  await wizard.getByLabel('Watermark of orders').selectOption('order_date');
  await expectAccessible(designer, '[role=dialog]');
  await press('Review');
  await expect(reviewed('orders → FactOrders')).toContainText('UnitPrice takes no NULL');
  await expect(wizard.getByRole('button', { name: 'Generate 2 packages' })).toBeDisabled();
  await reviewed('orders → FactOrders').getByLabel('UnitPrice').selectOption('price');
  await expect(wizard.getByRole('button', { name: 'Generate 2 packages' })).toBeEnabled();

  await press('Back');
  await wizard.getByLabel('Destination of orders').fill('Order history');
  await press('Review');
  await expect(reviewed('orders → Order history')).toContainText('The destination has no table Order history');
  await wizard.getByRole('checkbox', { name: 'Create the destination tables' }).click();
  await reviewed('orders → Order history').getByText('Creates the table').click();
  await expect(wizard.getByText('PRIMARY KEY ("order_id")')).toBeVisible();
  await expectAccessible(designer, '[role=dialog]');
  await press('Generate 2 packages');

  await expect(designer.node('Load DimCustomer')).toHaveAttribute('data-status', 'VS_ISVALID');
  await designer.open('nightly/Order history.mill.json');
  await designer.run();
  const warehouse = sqliteIn(workspace, 'databases/warehouse.db');
  expect(await warehouse.query('SELECT count(*) FROM "Order history"')).toEqual([['500']]);
});
