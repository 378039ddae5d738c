import type { Page } from '@playwright/test';
import { button } from './editor-steps.ts';
import { expect, seriousViolations, test } from './support/index.ts';

/** What is on the screen fits it, and axe finds nothing serious there. */
async function expectAccessible(page: Page, what: string) {
  expect.soft(await seriousViolations(page), what).toEqual([]);
  for (const part of await page.locator('header button, [role=dialog], [role=menu], [role=tab]').all()) {
    await expect.soft(part, what).toBeInViewport({ ratio: 0.99 });
  }
}

test('a first visit opens a sample that runs, and a later one the package last seen', async ({ designer }) => {
  await designer.open();
  await expect(designer.canvas.locator('[data-status]').first()).toBeVisible();
  await designer.run();

  await designer.open('Load orders.mill.json');
  await expect(designer.node('Web orders')).toBeVisible();
  await designer.open();
  await expect(designer.node('Web orders')).toBeVisible();
});

test('the designer is accessible in both themes at 1280×720', async ({ designer, page }) => {
  await designer.open('Load orders.mill.json');
  await designer.canvas.click({ position: { x: 40, y: 200 } });
  await page.keyboard.press('n');
  await expect(designer.canvas.getByRole('textbox', { name: 'Note' })).toBeFocused();
  await page.keyboard.press('Escape');
  await designer.edit('Load FactOrders', 'Column Mapping');
  await designer.editor.getByRole('option', { name: /^price,/ }).click();
  const preview = await designer.tab('Data preview');
  await expect(preview.getByRole('cell').first()).toBeVisible();

  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    await expectAccessible(page, `the canvas, editor and preview in ${colorScheme}`);
  }

  await designer.editor.getByRole('button', { name: 'Close the editor' }).click();
  await designer.tab('Problems');
  for (const keys of ['Control+k', 'a', 'Shift+?']) {
    await page.keyboard.press('F6');
    await expect(designer.node('Load FactOrders').locator('..')).toBeFocused();
    await page.keyboard.press(keys);
    await expect(page.getByRole('dialog')).toBeVisible();
    await expectAccessible(page, `the dialog of ${keys}`);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
});

test('every empty place says what to do next', async ({ designer, page }) => {
  await designer.newPackage('Empty');
  await expect(designer.canvas).toContainText('Drag one from the toolbox');
  const advice = {
    'Data preview': 'Select a component',
    Runs: /Press Run|Run the package/,
    Variables: 'New variable',
    Notifications: 'Attach a path',
  };
  for (const [tab, text] of Object.entries(advice)) await expect(await designer.tab(tab)).toContainText(text);
  await page.getByRole('textbox', { name: 'Search components' }).fill('zzz');
  await expect(page.getByRole('tabpanel', { name: 'Toolbox' })).toContainText('Try a word');

  await designer.canvas.dblclick({ position: { x: 300, y: 120 } });
  await page.getByRole('combobox', { name: 'Add a component' }).fill('database source');
  await page.keyboard.press('Enter');
  await designer.tab('Problems');
  await expect(designer.problems).toContainText(['Choose a database connection']);

  await button(designer.canvas, 'Control flow').click();
  const files = await designer.tab('Files');
  await button(files, 'Add a source for web-orders.csv').press('Enter');
  await expect(page.getByText('A source belongs in a data flow. Open one first.')).toBeVisible();
});
