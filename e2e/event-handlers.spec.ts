import { expect, savedPackage, test, writePackage } from './support/index.ts';
import { Tasks } from './task-steps.ts';

const file = 'Careful.mill.json';

test('a handler is drawn on its own canvas, reads its event, and keeps an error from the package', async ({
  designer,
  page,
  workspace,
}) => {
  writePackage(workspace, file, ({ edit, id }) => {
    edit.place(id, { x: 0, y: 0 });
    edit.putVariable({ name: 'Why', type: { kind: 'DT_WSTR', length: 400 }, value: '' });
    const breaks = edit.addTask('executeSql', { name: 'Break', position: { x: 0, y: 120 } });
    edit.setTaskConnection(breaks, 'warehouse');
    edit.setTaskProperty(breaks, 'sql', 'SELECT abs(-9223372036854775807 - 1)');
  });
  const tasks = new Tasks(designer);
  const { editor, canvas, problems } = designer;
  const trail = canvas.getByRole('navigation', { name: 'Breadcrumb' });
  await designer.open(file);

  await tasks.addHandler('Break', 'OnError');
  await expect(trail).toHaveText('Control flowOnError of Break');
  await expect(page).toHaveURL(/handler=onerror/);
  await tasks.add('Expression', 'Note why', { x: 600, y: 200 });
  await expect(await designer.tab('Variables')).toContainText('System::ErrorDescription');

  await page.goBack();
  await expect(tasks.node('Break').getByRole('img', { name: '1 error' })).toBeVisible();
  await expect(tasks.node('Note why')).toBeHidden();
  await expect(page.getByRole('button', { name: 'Undo' })).toBeEnabled();
  await designer.tab('Problems');
  await problems.filter({ hasText: 'OnError of Break' }).getByRole('button').first().click();
  await expect(tasks.node('Note why')).toBeVisible();
  await editor.getByLabel('Expression: variable').selectOption('User::Why');
  await editor.getByLabel('Expression: value').pressSequentially('@[System::ErrorD');
  await page.getByRole('option', { name: /ErrorDescription/ }).click();
  await editor.getByRole('tab', { name: 'Expressions' }).click();
  await editor.getByLabel('Add an expression').selectOption('Disabled');
  await editor.getByRole('textbox', { name: 'Expression for Disabled' }).fill('@[System::ErrorCode] == 7');
  await page.keyboard.press('Control+Enter');
  await expect(problems).toHaveCount(0);
  await designer.tab('Variables');

  await designer.run('Failed');
  await expect(tasks.node('Note why')).toContainText(/\d ms/);
  await trail.getByRole('button', { name: 'Properties of the handler' }).click();
  await editor.getByLabel('Propagate').uncheck();
  await designer.run();
  await expect(page.getByRole('region', { name: 'Run details' })).toContainText(/User::Why = Break failed.*overflow/);

  await designer.saved();
  await page.reload();
  await expect(editor.getByRole('heading', { name: 'OnError of Break' })).toBeVisible();
  await tasks.show();
  await page.keyboard.press('Control+D');
  await tasks.node('Break 2').getByRole('button', { name: 'OnError' }).click();
  await expect(trail).toContainText('OnError of Break 2');
  await expect(tasks.node('Note why')).toBeVisible();
  await page.keyboard.press('Control+Z');
  await expect(trail).toHaveText('Control flow');

  await tasks.title('Break').click();
  await page.keyboard.press('h');
  const row = editor.getByRole('listitem', { name: 'OnError' });
  await expect(row.getByLabel('Propagate')).not.toBeChecked();
  await tasks.expectAccessible();
  await row.getByRole('switch').uncheck();
  await designer.run('Failed');
  await row.getByTitle('Open its canvas').click();
  await expect(trail).toContainText('(switched off)');
  await page.goBack();
  await editor.getByRole('tab', { name: 'Event handlers' }).click();
  await row.getByRole('button', { name: 'Delete OnError' }).click();
  await expect(editor).toBeFocused();
  await designer.saved();
  expect(Object.keys(savedPackage(workspace, file).tasks)).toHaveLength(2);
  await page.goForward();
  await expect(trail).toHaveText('Control flow');
  await expect(tasks.node('Break')).toBeVisible();
});

test('the package has handlers with data flows in them, and settings of its own', async ({
  designer,
  page,
  workspace,
}) => {
  const tasks = new Tasks(designer);
  const { editor, canvas, problems } = designer;
  const trail = canvas.getByRole('navigation', { name: 'Breadcrumb' });
  await designer.newPackage('Careful');
  await tasks.show();
  await trail.getByRole('button', { name: 'Properties of the package' }).click();
  await expect(editor.getByLabel('Tasks that no constraint joins')).toHaveValue('automatic');
  await editor.getByLabel('Tasks that no constraint joins').selectOption('limited');
  await editor.getByLabel('Most tasks at once').fill('0');
  await editor.getByLabel('Continue from the checkpoint').selectOption('ifExists');
  await page.keyboard.press('Tab');
  await editor.getByLabel('Most tasks at once').blur();
  await expect(editor.getByRole('alert')).toContainText('0 was not accepted');
  await editor.getByRole('tab', { name: 'Event handlers' }).click();
  await problems.filter({ hasText: 'no checkpoint file' }).getByRole('button').first().click();
  await editor.getByLabel('Checkpoint file').fill('careful.checkpoint');
  await tasks.expectAccessible();

  await editor.getByRole('tab', { name: 'Event handlers' }).click();
  await editor.getByLabel('Add a handler').selectOption('OnPostExecute');
  await tasks.add('Execute SQL', 'Unfinished', { x: 600, y: 200 });
  await page.keyboard.press('u');
  await expect(trail.getByRole('img', { name: /error/ })).toBeVisible();
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: /^Find/ }).fill('Unfinished');
  await page.keyboard.press('Enter');
  await expect(tasks.node('Unfinished')).toBeFocused();
  await page.keyboard.press('Delete');
  await tasks.add('Data Flow', 'Audit', { x: 600, y: 200 });
  await tasks.title('Audit').dblclick();
  await expect(trail.getByRole('button')).toHaveText(['Control flow', 'OnPostExecute of the package']);
  await designer.saved();
  await page.reload();
  await trail.getByRole('button', { name: 'OnPostExecute of the package' }).click();
  await expect(tasks.node('Audit')).toBeFocused();

  await page.keyboard.press('e');
  await editor.getByLabel('If it fails, try again').check();
  await editor.getByLabel('Times to try again').fill('2');
  await editor.getByLabel('Transaction').selectOption('required');
  await editor.getByLabel('Isolation level').selectOption('Serializable');
  await editor.getByLabel('fail the package').check();
  await designer.saved();
  await designer.open(file);
  await expect(trail.getByLabel('Data flow')).toHaveValue('data-flow');
  await trail.getByRole('button', { name: 'OnPostExecute' }).click();
  await tasks.title('Audit').click();
  await page.keyboard.press('e');
  await editor.getByLabel('Container', { exact: true }).selectOption('The package');
  await expect(tasks.node('Data Flow')).toBeVisible();

  await designer.saved();
  const saved = savedPackage(workspace, file);
  expect(saved).toMatchObject({
    maxConcurrentExecutables: 4,
    checkpoints: { usage: 'ifExists', save: false, file: 'careful.checkpoint' },
  });
  const audit = Object.values(saved.tasks).find(({ name }) => name === 'Audit');
  expect(audit).toMatchObject({
    retry: { times: 2, seconds: 10 },
    transaction: 'required',
    isolationLevel: 'serializable',
    failPackageOnFailure: true,
  });
  expect(audit).not.toHaveProperty('parent');
});
