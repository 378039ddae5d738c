import { newPackage } from '../shared/src/document/index.ts';
import { expect, savedComponents, savedNames, test, writePackage } from './support/index.ts';

test('paths fire hooks or are refused with the reason, and every edit undoes', async ({
  designer,
  page,
  workspace,
}) => {
  await designer.newPackage('Paths');
  await designer.add('Multicast', { x: 300, y: 100 });
  await designer.add('Sort', { x: 300, y: 230 });
  await designer.add('Union All', { x: 650, y: 360 });
  await designer.connect('Multicast', 'Sort');
  await designer.connect('Sort', 'Union All');
  await expect(designer.node('Multicast').locator('[data-output]')).toHaveCount(2);
  await expect(designer.node('Union All').locator('[data-input]')).toHaveCount(2);
  const notifications = await designer.tab('Notifications');
  await expect(notifications).toContainText(/onOutputPathAttached\s*Multicast Output 1/);

  await designer.connect('Union All', 'Multicast');
  await expect(page.getByRole('alert').last()).toContainText('cycle, because Multicast already feeds Union All');
  await designer.connect('Sort', 'Union All');
  await expect(page.getByRole('alert').last()).toContainText('already has a path. Use a Multicast');

  await designer.rename('Sort', 'Multicast');
  await expect(page.getByRole('alert').last()).toContainText('named "Multicast" is already there');
  await designer.rename('Sort', '<b>"By" date</b>');
  await designer.node('Union All').click({ modifiers: ['Shift'] });
  await page.keyboard.press('Delete');
  await designer.saved();
  expect(savedNames(workspace, 'Paths.mill.json')).toEqual(['Multicast']);

  await page.keyboard.press('Control+z');
  await expect(designer.path('<b>"By" date</b>', 'Union All')).toBeAttached();
  await page.keyboard.press('Control+z');
  await expect(designer.path('Multicast', 'Sort')).toBeAttached();
  await page.keyboard.press('Control+Shift+z');
  await designer.saved();
  expect(savedNames(workspace, 'Paths.mill.json')).toEqual(['<b>"By" date</b>', 'Multicast', 'Union All']);
});

test('a flow can be drawn by keyboard alone, in the data flow that is chosen', async ({
  designer,
  page,
  workspace,
}) => {
  const start = newPackage();
  start.tasks.second = { kind: 'dataFlow', name: 'Second', components: {}, paths: {} };
  writePackage(workspace, 'Two.mill.json', (flow) => flow.add('audit'), start);
  await designer.open('Two.mill.json');
  await designer.canvas.getByRole('group', { name: 'Data Flow', exact: true }).press('Enter');
  await expect(designer.node('Audit')).toBeVisible();
  await page.getByRole('combobox', { name: 'Data flow' }).press('ArrowDown');
  await expect(designer.node('Audit')).toBeHidden();

  for (const words of ['database source', 'sort']) {
    await page.getByRole('textbox', { name: 'Search components' }).pressSequentially(words);
    await page.keyboard.press('Enter');
  }
  await page.keyboard.press('F6');
  await expect(designer.path('Database Source', 'Sort')).toBeAttached();
  await expect(designer.node('Sort').locator('..')).toBeFocused();
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Delete');
  await expect(designer.path('Database Source', 'Sort')).not.toBeAttached();

  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: /^Find/ }).pressSequentially('database source');
  await page.keyboard.press('Enter');
  await expect(designer.editor).toContainText('Database Source');
  await page.keyboard.press('F6');
  await expect(designer.node('Database Source').locator('..')).toBeFocused();
  await page.keyboard.press('c');
  await page.getByRole('button', { name: 'Attach' }).press('Enter');
  await expect(designer.path('Database Source', 'Sort')).toBeAttached();

  await designer.problems.filter({ hasText: 'Audit' }).first().getByRole('button').first().press('Enter');
  await expect(designer.node('Audit')).toBeVisible();
});

test('a dropped file becomes a source, whose columns undo with it however late they come', async ({
  designer,
  page,
  workspace,
}) => {
  await designer.newPackage('sales/Dropped');
  await designer.setOffline(true);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['id;name;price\r\n1;Zoë;1,50\r\n2;;2,75\r\n'], 'price list.csv'));
    return transfer;
  });
  await designer.canvas.locator('.react-flow').dispatchEvent('drop', { dataTransfer, clientX: 480, clientY: 160 });
  await expect(designer.node('price list')).toHaveAttribute('data-status', 'VS_NEEDSNEWMETADATA');
  await designer.add('Multicast', { x: 240, y: 300 });
  await designer.setOffline(false);
  await expect(designer.node('price list')).toHaveAttribute('data-status', 'VS_ISVALID');

  await page.getByRole('button', { name: 'Undo' }).click();
  await designer.saved();
  const saved = savedComponents(workspace, 'sales/Dropped.mill.json');
  expect(saved.map(({ outputs }) => outputs[0]?.columns.map(({ name }) => name))).toEqual([['id', 'name', 'price']]);

  await designer.node('price list').click();
  const preview = await designer.tab('Data preview');
  await expect(preview.getByRole('cell').nth(1)).toHaveText('Zoë');
  await expect(preview.getByRole('cell').nth(5)).toHaveText('2.75');
  await expect(preview.getByRole('columnheader', { name: /^price/ })).toContainText('2 distinct');

  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(designer.canvas).toContainText('Start with a source');
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled();
});
