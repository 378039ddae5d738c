import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Designer } from './support/designer.ts';
import { expect, savedNames, test, writePackage } from './support/index.ts';

const file = 'Work.mill.json';

const writeWork = (workspace: string, name: string) =>
  writePackage(workspace, file, (flow) => flow.add('multicast', { name }));

test('edits outlive a dead server and a reload', async ({ designer, page, server, workspace }) => {
  writeWork(workspace, 'First');
  await designer.open(file);
  await expect(designer.node('First')).toBeVisible();

  await server.stop();
  await designer.rename('First', 'Second');
  await expect(designer.saveState).toHaveText('Not saved');
  await expect(page.getByText('The Millrace server is not answering')).toBeVisible();
  await server.start();
  await designer.saved();
  expect(savedNames(workspace, file)).toEqual(['Second']);

  await server.stop();
  await designer.rename('Second', 'Third');
  await page.goto('about:blank');
  await server.start();
  expect(savedNames(workspace, file)).toEqual(['Second']);
  await designer.open(file);
  await expect(designer.node('Third')).toBeVisible();
  await designer.saved();
  expect(savedNames(workspace, file)).toEqual(['Third']);
});

test('a dialog that cannot be fetched says so each time, and leaves the designer standing', async ({
  context,
  server,
}) => {
  // In a page of its own, since React logs the failure as an error.
  const designer = new Designer(await context.newPage(), server);
  const { page } = designer;
  await designer.open('Load orders.mill.json');
  await expect(designer.node('Web orders')).toBeVisible();
  await server.stop();
  for (const command of ['Generate packages', 'Find a table or column', 'Find a table or column']) {
    await page.getByRole('button', { name: 'More' }).click();
    await page.getByRole('menuitem', { name: command }).click();
    await page.getByRole('alert').filter({ hasText: 'The dialog could not be shown' }).getByLabel('Dismiss').click();
  }
  await expect(designer.node('Web orders')).toBeVisible();
});

test('a file that changed on disk is never written over until the user chooses', async ({
  designer,
  page,
  workspace,
}) => {
  writeWork(workspace, 'Start');
  await designer.open(file);
  async function clash(from: string, mine: string, theirs: string) {
    await designer.node(from).click();
    writeWork(workspace, theirs);
    await designer.rename(from, mine);
    await expect(designer.saveState).toHaveText('Conflict');
    expect(savedNames(workspace, file)).toEqual([theirs]);
  }

  await clash('Start', 'Mine 1', 'Theirs 1');
  await page.reload();
  await expect(designer.saveState).toHaveText('Conflict');
  await page.getByRole('button', { name: 'Keep my version' }).click();
  await designer.saved();
  expect(savedNames(workspace, file)).toEqual(['Mine 1']);

  await clash('Mine 1', 'Mine 2', 'Theirs 2');
  await page.getByRole('button', { name: 'Load the file’s version' }).click();
  await designer.saved();

  await clash('Theirs 2', 'Mine 3', 'Theirs 3');
  await page.getByRole('button', { name: 'Save mine as a copy' }).click();
  await expect(page).toHaveURL(/Work\+copy/);
  expect(savedNames(workspace, 'Work copy.mill.json')).toEqual(['Mine 3']);

  await page.goBack();
  await expect(designer.node('Theirs 3')).toBeVisible();
  await designer.saved();
});

test('of two tabs that edit one package while the server is down, neither loses its edit', async ({
  designer,
  context,
  server,
  workspace,
}) => {
  writeWork(workspace, 'Start');
  const tabs = { One: designer, Two: new Designer(await context.newPage(), server) };
  for (const tab of Object.values(tabs)) {
    await tab.open(file);
    await expect(tab.node('Start')).toBeVisible();
  }
  await server.stop();
  for (const [name, tab] of Object.entries(tabs)) {
    await tab.rename('Start', name);
    await expect(tab.saveState).toHaveText('Not saved');
    await tab.page.goto('about:blank');
  }
  await server.start();

  await tabs.Two.open(file);
  await expect.poll(() => savedNames(workspace, file)).toEqual(['Two']);
  await tabs.One.open(file);
  await expect(tabs.One.saveState).toHaveText('Conflict');
  await tabs.One.page.getByRole('button', { name: 'Save mine as a copy' }).click();
  await expect(tabs.One.page).toHaveURL(/Work\+copy/);
  expect([savedNames(workspace, file), savedNames(workspace, 'Work copy.mill.json')]).toEqual([['Two'], ['One']]);
});

test('a damaged package is explained and left alone, and others can be made, renamed and deleted', async ({
  designer,
  page,
  workspace,
}) => {
  const damaged = '{\n<<<<<<< HEAD\n  "formatVersion": 1,\n';
  writeFileSync(join(workspace, file), damaged);
  await designer.open(file);
  await expect(page.getByRole('alert')).toContainText('Line 2 has a git conflict marker');

  await designer.newPackage('Draft');
  await designer.add('Sort', { x: 240, y: 200 });
  await page.getByRole('button', { name: /^Packages/ }).click();
  await page.getByRole('button', { name: 'Rename Draft' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Work');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('already');
  await page.getByRole('textbox', { name: 'Name' }).fill('sales/Final');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/sales%2FFinal/);
  expect(savedNames(workspace, 'sales/Final.mill.json')).toEqual(['Sort']);

  await page.getByRole('button', { name: 'Delete sales/Final' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page).not.toHaveURL(/Final/);
  expect(existsSync(join(workspace, 'sales/Final.mill.json'))).toBe(false);
  expect(readFileSync(join(workspace, file), 'utf8')).toBe(damaged);
});
