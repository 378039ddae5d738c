import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newPackage } from '../shared/src/document/index.ts';
import { button, fillIn, pickConnection, pickTable, write } from './editor-steps.ts';
import { expect, savedPackage, sqliteIn, test, writePackage } from './support/index.ts';
import { Tasks } from './task-steps.ts';

const file = 'Kinds.mill.json';
const empty = { ...newPackage(), tasks: {} };

test('a grid of items feeds a script, through variables that are made on the spot', async ({
  designer,
  page,
  workspace,
}) => {
  writePackage(
    workspace,
    file,
    ({ edit }) => edit.addTask('scriptTask', { name: 'Add', parent: edit.addTask('foreachItem', { name: 'Each' }) }),
    empty,
  );
  const tasks = new Tasks(designer);
  await designer.open(file);

  await tasks.edit('Each', async (editor) => {
    for (const _ of [1, 2, 3]) await button(editor, 'Add an item').click();
    await button(editor, 'Add column 1').click();
    await fillIn(editor, { 'Column 1 of item 1': 'rye', 'Column 1 of item 2': 'lost', 'Column 1 of item 3': 'oat' });
    await button(editor, 'Remove item 2').click();
    await button(editor, 'Add a column').click();
    await fillIn(editor, { 'Name or position of column 1': '1' });
    await button(editor, 'Create a variable').click();
    await expect(editor.getByLabel('Variable of column 1')).toHaveValue('User::Value');
  });
  await tasks.edit('Add', async (editor) => {
    await editor.getByLabel('Read-only variables', { exact: true }).selectOption('User::Value');
    await editor.getByLabel('Read-write variables', { exact: true }).selectOption('New variable…');
    await page.getByRole('dialog').getByLabel('Name').fill('All');
    await page.keyboard.press('Enter');
    const script = editor.getByRole('textbox', { name: 'Script' });
    await script.fill('');
    await script.pressSequentially('variables.User.');
    await expect(page.getByRole('listbox', { name: 'Completions' }).getByRole('option')).toHaveText(['All', 'Value']);
    await write(script, 'export function main() { variables.User.All += "/" + variables.User.Value; }');
  });

  await designer.run();
  await expect(page.getByRole('region', { name: 'Run details' })).toContainText('User::All = /rye/oat');
});

test('lists, tables of fields, paths and optional variables are edited', async ({ designer, page, workspace }) => {
  writeFileSync(join(workspace, 'cutoffs.csv'), '2024-06-30\n');
  writePackage(
    workspace,
    file,
    ({ edit }) => {
      edit.putVariable({ name: 'Text', type: { kind: 'DT_WSTR', length: 99 }, value: '' });
      for (const kind of ['bulkInsert', 'foreachTable']) edit.addTask(kind);
      for (const kind of ['executeProcess', 'fileSystem']) edit.updateTask(edit.addTask(kind), { disabled: true });
    },
    empty,
  );
  const tasks = new Tasks(designer);
  await designer.open(file);

  await tasks.edit('Execute Process', async (editor) => {
    for (const [index, text] of ['--name', 'two words', 'spare'].entries()) {
      await button(editor, 'Add an argument').press('Enter');
      await expect(editor.getByLabel(`Text of argument ${index + 1}`)).toBeFocused();
      await page.keyboard.insertText(text);
    }
    await button(editor, 'Remove argument 3').press('Enter');
    await expect(button(editor, 'Add an argument')).toBeFocused();
    await editor.getByLabel('Standard output to').selectOption('User::Text');
    await editor.getByLabel('Standard output to').selectOption('None');
  });
  await tasks.edit('File System', async (editor) => {
    await button(editor, 'Browse').last().click();
    await editor.getByRole('option', { name: 'data/nightly', exact: true }).click();
    await expect(editor.getByRole('textbox', { name: 'Destination' })).toHaveValue('data/nightly');
  });
  await tasks.edit('Foreach Table', async (editor) => {
    await pickConnection(designer, 'Warehouse');
    await button(editor, 'Add a restriction').click();
    await editor.getByLabel('Column of restriction 1').selectOption('TABLE_NAME');
    await fillIn(editor, { 'Equals of restriction 1': 'FactOrders' });
    await tasks.expectAccessible();
  });
  await tasks.edit('Bulk Insert', async (editor) => {
    await pickConnection(designer, 'Warehouse');
    await pickTable(designer, 'load_cutoffs');
    await button(editor, 'New connection…').last().click();
    await fillIn(page.getByRole('dialog'), { Path: 'cutoffs.csv' });
    await button(page.getByRole('dialog'), 'Create').click();
  });

  await designer.run();
  expect(await sqliteIn(workspace, 'databases/warehouse.db').query('SELECT max(cutoff) FROM load_cutoffs')).toEqual([
    ['2024-06-30'],
  ]);
  await designer.saved();
  const saved = Object.values(savedPackage(workspace, file).tasks).map(({ properties }) => properties);
  expect(saved).toContainEqual(expect.objectContaining({ arguments: ['--name', 'two words'], outputVariable: '' }));
  expect(saved).toContainEqual(
    expect.objectContaining({ restrictions: [{ column: 'TABLE_NAME', value: 'FactOrders', variable: '' }] }),
  );
});
