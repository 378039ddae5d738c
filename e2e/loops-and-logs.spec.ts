import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newPackage } from '../shared/src/document/index.ts';
import { unboundedText } from '../shared/src/types/index.ts';
import { expect, savedPackage, test, writePackage } from './support/index.ts';
import { Tasks } from './task-steps.ts';

const file = 'Greetings.mill.json';

test('a loop over items runs a script, and a log that is set up in the designer gets its lines', async ({
  designer,
  page,
  workspace,
}) => {
  writePackage(
    workspace,
    file,
    ({ edit }) => {
      edit.putConnection({ name: 'Trace', kind: 'file', settings: { path: 'trace.log' } }, 'trace');
      edit.putVariable({ name: 'Who', type: unboundedText, value: '' });
      edit.addTask('scriptTask', { name: 'Greet', parent: edit.addTask('foreachItem', { name: 'Each' }) });
    },
    { ...newPackage(), tasks: {} },
  );
  const tasks = new Tasks(designer);
  const { editor } = designer;
  await designer.open(file);
  await tasks.edit('Each', async () => {
    for (const [index, name] of ['Ada', 'Bo'].entries()) {
      await editor.getByRole('button', { name: 'Add an item' }).click();
      await editor.getByRole('table', { name: 'Items' }).getByRole('textbox').nth(index).fill(name);
      await page.keyboard.press('Enter');
    }
    await editor.getByRole('button', { name: 'Add a column' }).last().click();
    await editor.getByLabel('Variable of column 1').selectOption('User::Who');
  });
  await tasks.edit('Greet', async () => {
    await editor.getByLabel('Read-only variables').selectOption('User::Who');
    await editor.getByRole('textbox', { name: 'Script' }).press('ControlOrMeta+a');
    await page.keyboard.insertText("console.log('Hello', variables.User");
    await page.keyboard.type('.');
    await page
      .getByRole('listbox', { name: 'Completions' })
      .getByRole('option', { name: 'Who' })
      .click({ timeout: 30_000 });
    await page.keyboard.insertText(');');
  });

  await page.getByRole('button', { name: 'Properties of the package' }).click();
  await designer.tab('Logging');
  await editor.getByRole('button', { name: 'Add a log' }).click();
  await expect(editor.getByRole('group', { name: 'Audit' }).getByRole('alert')).toContainText('has no connection');
  await editor.getByLabel('Connection', { exact: true }).selectOption('trace');
  await editor.getByLabel('OnInformation').check();
  await tasks.expectAccessible();
  await designer.run();
  expect(readFileSync(join(workspace, 'trace.log'), 'utf8')).toMatch(/Greet: Hello Ada.*Greet: Hello Bo/s);

  await editor.getByRole('group', { name: 'Audit' }).getByLabel('Name').fill('Half typed');
  await editor.getByRole('button', { name: /^Remove (Audit|Half typed)/ }).click();
  await expect(editor.getByText('Nothing is logged until it has a log.')).toBeVisible();
  await designer.saved();
  expect(savedPackage(workspace, file).logProviders).toBeUndefined();
});
