import {
  button,
  column,
  destination,
  draftConnection,
  dragToMap,
  expectStatus,
  pickConnection,
  pickTable,
  problemCard,
  showTab,
  source,
} from './editor-steps.ts';
import type { Designer } from './support/designer.ts';
import { type Database, expect, onPostgres, sqliteIn, test } from './support/index.ts';

async function drawAndRun(designer: Designer, database: Database) {
  const { page, editor } = designer;
  await database.query(`
    CREATE TABLE orders (order_id INT NOT NULL, sku VARCHAR(20), price DECIMAL(10, 2));
    INSERT INTO orders VALUES (1, 'FLOUR-1', 19.99), (2, 'Müsli ''n'' oats', 0.05), (3, NULL, NULL);
    CREATE TABLE facts (id INT NOT NULL, product VARCHAR(20), whole_price INT, unit_price DECIMAL(10, 2))`);

  await designer.newPackage('First flow');
  await designer.add(source, { x: 240, y: 100 });
  await designer.add(destination, { x: 240, y: 260 });

  await designer.edit(source);
  const dialog = await draftConnection(designer, 'Store', database);
  await button(dialog, 'Test Connection').click();
  await expect(dialog.getByRole('status')).toContainText(/connected/i);
  await button(dialog, 'Create').click();
  await pickTable(designer, 'orders');
  await expectStatus(designer, source, 'VS_ISVALID');

  await designer.edit(destination);
  await pickConnection(designer, 'Store');
  await pickTable(designer, 'facts');
  await designer.connect(source, destination);

  await showTab(designer, 'Column Mapping');
  await expect(column(designer, 'right', 'id')).toHaveAccessibleName(/required, unmapped/);
  await dragToMap(designer, 'order_id', 'id');
  await dragToMap(designer, 'sku', 'product');
  await expectStatus(designer, destination, 'VS_ISVALID');

  await dragToMap(designer, 'price', 'whole_price');
  await expect(problemCard(designer)).toContainText('price DT_NUMERIC(10,2) would lose its decimals in whole_price');
  await expect(editor.locator('[data-fit=incompatible]')).toHaveCount(1);
  await expect(designer.problems).toHaveText([/would lose its decimals/]);
  await expectStatus(designer, destination, 'VS_ISBROKEN');

  await button(problemCard(designer), 'Remove the mapping').click();
  await dragToMap(designer, 'price', 'unit_price');
  await expectStatus(designer, destination, 'VS_ISVALID');
  await expect(designer.problems).toHaveCount(0);

  await designer.saved();
  await page.reload();
  await designer.edit(destination, 'Column Mapping');
  await expect(column(designer, 'left', 'price')).toHaveAccessibleName(/mapped to unit_price$/);

  await designer.run();
  expect(await database.query('SELECT id, product, whole_price, unit_price FROM facts ORDER BY id')).toEqual([
    ['1', 'FLOUR-1', null, '19.99'],
    ['2', "Müsli 'n' oats", null, '0.05'],
    ['3', null, null, null],
  ]);
}

test('a flow drawn with the mouse loads a SQLite table', async ({ designer, workspace }) => {
  await drawAndRun(designer, sqliteIn(workspace));
});

test('a flow drawn with the mouse loads a PostgreSQL table', async ({ designer, postgres }) => {
  await drawAndRun(designer, onPostgres(postgres));
});
