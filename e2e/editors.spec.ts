import { builtInComponents } from '@millrace/shared/components';
import { dt } from '@millrace/shared/types';
import { button, column, expectStatus, fillIn, pickTable, problemCard } from './editor-steps.ts';
import { expect, expectAccessible, sqliteIn, test, writePackage } from './support/index.ts';

const [int, text] = [dt('DT_I8'), dt('DT_WSTR', 20)];

test('the editor of every transform fits its dock, and is accessible in one theme or the other', async ({
  designer,
  workspace,
}) => {
  test.slow();
  const { page, editor } = designer;
  const transforms = builtInComponents.filter(({ role }) => role === 'transform');
  writePackage(workspace, 'All.mill.json', (flow) => {
    const orders = flow.table('source', 'Orders', { id: int, a_column_with_a_very_long_name_indeed: text });
    orders.setValidateExternalMetadata(false);
    const all = flow.after(orders, 'multicast', { name: 'All' });
    for (const { kind } of transforms) flow.after(all, kind);
  });
  await designer.open('All.mill.json');
  await expect(designer.node('Orders')).toBeAttached();
  for (const [index, { title }] of transforms.entries()) {
    await page.emulateMedia({ colorScheme: index % 2 ? 'dark' : 'light' });
    await designer.goTo(title);
    const overflowing = await editor
      .locator('[role=tablist], [role=tabpanel], table')
      .evaluateAll((parts) =>
        parts.filter((part) => part.scrollWidth > part.clientWidth || part.getBoundingClientRect().right > innerWidth),
      );
    expect(overflowing, title).toEqual([]);
    await expectAccessible(designer);
  }
});

test('a Row Count makes its own variable, and a new case leaves no gap', async ({ designer, workspace }) => {
  const { page, editor } = designer;
  writePackage(workspace, 'Count.mill.json', (flow) => {
    const orders = flow.table('source', 'Orders', { id: int });
    orders.setValidateExternalMetadata(false);
    flow.after(flow.after(orders, 'rowCount'), 'conditionalSplit');
  });
  await designer.open('Count.mill.json');
  await designer.edit('Row Count');
  await editor.getByLabel('Variable', { exact: true }).selectOption({ label: 'New variable…' });
  await fillIn(page.getByRole('dialog'), { Name: 'Loaded' });
  await page.keyboard.press('Enter');
  await expectStatus(designer, 'Row Count', 'VS_ISVALID');
  await expect(editor.getByLabel('Variable', { exact: true }).getByRole('option')).toHaveText([
    'None',
    'New variable…',
    'User::Loaded',
  ]);

  await designer.edit('Conditional Split');
  await button(editor, 'Add a case').click();
  await expect(editor.getByLabel('Output of Case 1')).toBeFocused();
  const gap = () =>
    editor
      .locator('tbody')
      .evaluate((body) => body.getBoundingClientRect().bottom - body.lastElementChild.getBoundingClientRect().bottom);
  await expect.poll(gap).toBeLessThan(2);
  await button(editor, 'Remove Case 1').click();
  await expect(editor.locator('tbody tr')).toHaveCount(1);
  await expect.poll(gap).toBeLessThan(2);
});

test('a flow that is drawn before its source is chosen gets its columns by quick fixes', async ({
  designer,
  workspace,
}) => {
  writePackage(workspace, 'Drawn.mill.json', (flow) => {
    const union = flow.after(flow.add('databaseSource', { connection: 'shop' }), 'unionAll');
    flow.after(union, 'databaseDestination');
  });
  await designer.open('Drawn.mill.json');
  const name = designer.node('Database Destination').getByText('Database Destination');
  const isWhole = (label) => label.scrollWidth <= label.clientWidth && label.scrollHeight <= label.clientHeight;
  expect(await name.evaluate(isWhole)).toBe(true);
  await designer.edit('Database Source');
  const search = designer.editor.getByRole('combobox', { name: 'Search tables and views' });
  const offered = designer.editor.getByRole('listbox', { name: 'tables and views' }).getByRole('option');
  await search.fill('customer');
  await expect(offered).toHaveText(['customers', /^customer\s*use this name$/]);
  await search.fill('[customers]');
  await expect(offered).toHaveText(['customers']);
  await pickTable(designer, 'customers');
  await expect(designer.problems.first()).toHaveText(/^Union All\s+passes no columns on/);
  await button(designer.problems, 'Pass every column on').click();
  await expectStatus(designer, 'Union All', 'VS_ISVALID');
});

test('a load is built, mapped and run by keyboard alone', async ({ designer, workspace }) => {
  const { page, editor } = designer;
  const { keyboard } = page;
  async function tabTo(control) {
    await expect(control).toBeVisible();
    for (let presses = 0; presses < 25; presses++) {
      if (await control.evaluate((element) => element === document.activeElement)) return;
      await keyboard.press('Tab');
    }
    throw new Error(`Tab does not reach ${control}.`);
  }
  async function add(title: string, connection: string, table: string) {
    await keyboard.press('F6');
    await expect(designer.canvas.locator(':scope:focus-within')).toBeVisible();
    await keyboard.press('a');
    await expect(page.getByRole('combobox', { name: 'Add a component' })).toBeFocused();
    await keyboard.type(`${title}\n`);
    await expect(designer.node(title).locator('..')).toBeFocused();
    await keyboard.press('Enter');
    await tabTo(editor.getByLabel('Connection', { exact: true }));
    await keyboard.type(connection);
    await tabTo(editor.getByRole('combobox', { name: 'Search tables and views' }));
    await expect(editor.getByRole('option', { name: table, exact: true })).toBeVisible();
    await keyboard.type(`${table}\n`);
  }

  writePackage(workspace, 'Keys.mill.json', () => {});
  await designer.open('Keys.mill.json');
  await expect(designer.canvas).toContainText('Start with a source');
  await add('Database Source', 'S', 'customers');
  await expectStatus(designer, 'Database Source', 'VS_ISVALID');
  await add('Database Destination', 'W', 'DimCustomer');
  await tabTo(button(problemCard(designer), 'Map by name'));
  await keyboard.press('Enter');
  await expectStatus(designer, 'Database Destination', 'VS_ISVALID');
  await keyboard.press('Control+Enter');
  await expect(page.getByRole('status', { name: 'Run state' })).toContainText('Succeeded', { timeout: 45_000 });
  const warehouse = sqliteIn(workspace, 'databases/warehouse.db');
  expect(await warehouse.query('SELECT count(*) FROM DimCustomer')).toEqual([['8']]);
});

test('a lost column is re-bound, a suffix rule maps, and failing rows are redirected', async ({
  designer,
  workspace,
}) => {
  const { page, editor } = designer;
  writePackage(workspace, 'Fixes.mill.json', (flow) => {
    const from = flow.table('source', 'From', { qty_src: int, CustomerName: text });
    const lost = from.output('Output').addColumn({ name: 'cust_nm', type: text });
    const to = flow.table('destination', 'To', { qty: dt('DT_I2'), cust_nm: text });
    flow.attach(from, to);
    to.input('Input').autoMap();
    from.output('Output').removeColumn(lost);
    for (const end of [from, to]) end.setValidateExternalMetadata(false);
  });
  await designer.open('Fixes.mill.json');
  await button(designer.problems, 'Use CustomerName from From').click();
  await designer.edit('To', 'Column Mapping');
  await expect(column(designer, 'left', 'CustomerName')).toHaveAccessibleName(/mapped to cust_nm$/);

  await button(editor, 'Auto-map').click();
  await page.getByLabel('Match by').selectOption('affixes');
  await fillIn(page.getByRole('dialog'), { Suffix: '_src' });
  await button(page.getByRole('dialog'), 'Map 1').click();
  await button(problemCard(designer), 'Redirect failing rows').click();
  await button(problemCard(designer), 'Add a destination for them').click();
  await expect(designer.problems).toHaveCount(0);
  await expect(designer.canvas.getByRole('group', { name: /^Path from To to / })).toBeAttached();
});
