import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newPackage } from '../shared/src/document/index.ts';
import { unboundedText } from '../shared/src/types/index.ts';
import { expect, savedPackage, test, writePackage } from './support/index.ts';
import { Tasks } from './task-steps.ts';

const file = 'Greetings.mill.json';

test('a log that is set up in the designer gets the lines of a script', async ({ designer, page, workspace }) => {
  writePackage(
    workspace,
    file,
    ({ edit }) => {
      edit.putConnection({ name: 'Trace', kind: 'file', settings: { path: 'trace.log' } }, 'trace');
      edit.putVariable({ name: 'Who', type: unboundedText, value: '' });
      const each = edit.addTask('foreachItem', { name: 'Each' });
      edit.setTaskProperty(each, 'items', [['Ada'], ['Bo']]);
      edit.setTaskProperty(each, 'columns', [{ column: '0', variable: 'User::Who' }]);
      const greet = edit.addTask('scriptTask', { name: 'Greet', parent: each });
      edit.setTaskProperty(greet, 'readOnlyVariables', ['User::Who']);
      edit.setTaskProperty(greet, 'script', "console.log('Hello', variables.User.Who);");
    },
    { ...newPackage(), tasks: {} },
  );
  const tasks = new Tasks(designer);
  const { editor } = designer;
  await designer.open(file);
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
