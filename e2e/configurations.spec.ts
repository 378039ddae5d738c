import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unboundedText } from '../shared/src/types/index.ts';
import { button, showTab } from './editor-steps.ts';
import { expect, savedPackage, test, writePackage } from './support/index.ts';

const path = String.raw`\Package.Variables[User::Folder].Properties[Value]`;

test('a configuration is added, checked and put in order, and a run uses it', async ({ designer, page, workspace }) => {
  writePackage(workspace, 'Configured.mill.json', ({ edit }) => {
    edit.putVariable({ name: 'Folder', type: unboundedText, value: 'C:\\incoming' });
    edit.setPropertyExpression({ task: edit.addTask('foreachFile', { name: 'Each file' }) }, 'folder', '@Folder');
  });
  await designer.open('Configured.mill.json');
  await button(page.locator('body'), 'Properties of the package').click();
  await showTab(designer, 'Configurations');
  const { editor } = designer;
  const [adder, check] = [editor.getByLabel('Add a configuration'), button(editor, 'Check')];

  await adder.selectOption('XML file');
  const file = editor.getByRole('group', { name: 'XML file' });
  await expect(designer.problems.first()).toContainText('Name its file');
  await file.getByLabel('File', { exact: true }).fill('live.dtsConfig');
  await check.click();
  await expect(file.getByRole('alert')).toContainText('There is no file live.dtsConfig');
  const value = `<Configuration Path="${path}"><ConfiguredValue>data</ConfiguredValue></Configuration>`;
  writeFileSync(join(workspace, 'live.dtsConfig'), `<DTSConfiguration>${value}</DTSConfiguration>`);
  await check.click();
  await expect(file.getByRole('listitem')).toHaveText([path]);

  await adder.selectOption('Parent package variable');
  const parent = editor.getByRole('group', { name: 'Parent package variable' });
  await expect(editor.locator('datalist option').first()).toHaveAttribute('value', path);
  await parent.getByLabel('Variable', { exact: true }).fill('User::Inbox');
  await parent.getByLabel('Sets').fill(path);
  await button(parent, 'Move Parent package variable up').click();
  await designer.saved();
  expect(savedPackage(workspace, 'Configured.mill.json').configurations).toMatchObject([
    { kind: 'parent', source: 'User::Inbox', target: path },
    { kind: 'file', source: 'live.dtsConfig' },
  ]);

  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByRole('status', { name: 'Run state' })).toContainText('Succeeded', { timeout: 45_000 });
});
