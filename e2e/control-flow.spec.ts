import { newPackage } from '../shared/src/document/index.ts';
import { boxOf, drag, expect, savedPackage, test, writePackage } from './support/index.ts';
import { Tasks } from './task-steps.ts';

test('tasks are put around a data flow with the mouse', async ({ designer, page }) => {
  const tasks = new Tasks(designer);
  await designer.open('Copy customers.mill.json');
  await tasks.show();
  await page.getByRole('button', { name: 'Fold the panel away' }).click();

  await tasks.add('Execute SQL', 'Empty', { x: 430, y: 140 });
  await tasks.add('Execute SQL', 'Find regions', { x: 430, y: 450 });
  await tasks.add('Foreach Row', 'Each region', { x: 1060, y: 380 });
  await tasks.add('Execute SQL', 'Count', 'Each region');
  await tasks.add('Expression', 'Give up', { x: 1060, y: 140 });
  await tasks.join('Empty', 'Data Flow');
  await tasks.join('Data Flow', 'Find regions');
  await tasks.join('Find regions', 'Count');
  await expect(tasks.constraint('Find regions', 'Each region')).toHaveText('Success');
  await tasks.join('Data Flow', 'Give up');
  await tasks.join('Find regions', 'Empty');
  await expect(page.getByText('That makes a cycle')).toBeVisible();
  await tasks.add('Expression', 'Add up', 'Each region');
  await tasks.fit();
  await tasks.join('Count', 'Add up');
  await tasks.edit(tasks.constraint('Data Flow', 'Give up'), (editor) =>
    editor.getByLabel('Outcome').selectOption('Failure'),
  );
  await expect(tasks.constraint('Data Flow', 'Give up')).toHaveText('Failure');
  await designer.canvas.getByRole('button', { name: 'Tidy the layout' }).click();

  await designer.saved();
  await page.reload();
  await expect(tasks.constraint('Count', 'Add up')).toHaveText('Success');
});

test('tasks around a data flow are filled in, and run twice', async ({ designer, page, workspace }) => {
  const file = 'Copy customers.mill.json';
  const sample = { ...newPackage(), ...savedPackage(workspace, file) };
  writePackage(
    workspace,
    file,
    ({ edit }) => {
      const [flow] = Object.keys(sample.tasks);
      const [clear, find] = ['Empty', 'Find regions'].map((name) => edit.addTask('executeSql', { name }));
      const parent = edit.addTask('foreachRow', { name: 'Each region' });
      const count = edit.addTask('executeSql', { name: 'Count', parent });
      const join = (from, to, outcome = 'success') => edit.putConstraint({ from, to, outcome });
      join(clear, flow);
      join(flow, find);
      join(find, parent);
      join(count, edit.addTask('expression', { name: 'Add up', parent }));
      join(flow, edit.addTask('expression', { name: 'Give up' }), 'failure');
    },
    sample,
  );
  const tasks = new Tasks(designer);
  await designer.open(file);
  await page.getByRole('button', { name: 'Fold the panel away' }).click();
  await designer.canvas.getByRole('button', { name: 'Tidy the layout' }).click();

  const writeSql = async (sql: string) => {
    await designer.editor.getByLabel('Connection', { exact: true }).selectOption('warehouse');
    await designer.editor.getByRole('textbox', { name: 'SQL' }).fill(sql);
  };
  await tasks.edit('Empty', () => writeSql('DELETE FROM DimCustomer'));
  await tasks.edit('Find regions', async (editor) => {
    await writeSql("SELECT DISTINCT Region FROM DimCustomer WHERE Region <> 'West'");
    await editor.getByLabel('Result', { exact: true }).selectOption('Full result set');
    await tasks.newVariable(editor.getByLabel('Result variable'), 'Regions');
  });
  await tasks.edit('Each region', async (editor) => {
    await editor.getByLabel('Result set').selectOption('User::Regions');
    await editor.getByRole('button', { name: 'Add a column' }).click();
    await tasks.newVariable(editor.getByLabel('Variable of column 1'), 'Region');
  });
  await tasks.edit('Count', async (editor) => {
    await writeSql('SELECT count(*) FROM DimCustomer WHERE Region = ?');
    await editor.getByRole('button', { name: 'Add a parameter' }).click();
    await editor.getByLabel('Variable of parameter 1').selectOption('User::Region');
    await editor.getByLabel('Result', { exact: true }).selectOption('Single row');
    await editor.getByRole('button', { name: 'Add a column' }).click();
    await tasks.newVariable(editor.getByLabel('Variable of column 1'), 'Found', '0');
    await tasks.expectAccessible();
  });
  await tasks.edit('Add up', async (editor) => {
    await tasks.newVariable(editor.getByLabel('Expression: variable'), 'Total', '0');
    await editor.getByLabel('Expression: value').fill('@Total + @Found');
  });
  await tasks.edit('Give up', async (editor) => {
    await editor.getByLabel('Expression: variable').selectOption('User::Total');
    await editor.getByLabel('Expression: value').fill('-1');
  });

  const details = page.getByRole('region', { name: 'Run details' });
  for (const runs of [1, 2]) {
    await designer.run();
    await expect(page.getByRole('list', { name: 'Run history' }).getByRole('img', { name: 'Succeeded' })).toHaveCount(
      runs,
    );
    await expect(details).toContainText('User::Total = 6');
  }
  await expect(tasks.node('Count')).toContainText('3 times');
  await expect(tasks.node('Give up')).toContainText('Skipped');
  await tasks.expectAccessible();
  await details.getByRole('button', { name: 'Add up' }).click();
  await expect(designer.editor.getByRole('heading', { name: 'Add up' })).toBeVisible();

  await tasks.fit();
  await tasks.title('Data Flow').dblclick();
  await expect(designer.canvas.getByText('8 rows')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Components', exact: true })).toBeVisible();
});

test('containers, constraints, variables and problems are edited, by keyboard too', async ({
  designer,
  page,
  workspace,
}) => {
  const file = 'Tasks.mill.json';
  writePackage(workspace, file, ({ edit, id }) => {
    edit.place(id, { x: 0, y: 0 });
    edit.putVariable({ name: 'Table', type: { kind: 'DT_WSTR', length: 20 }, value: 'FactOrders' });
    edit.addTask('sequence', { name: 'Nightly', position: { x: 400, y: 0 } });
    const clear = edit.addTask('executeSql', { name: 'Clear', position: { x: 0, y: 120 } });
    edit.setTaskConnection(clear, 'warehouse');
    edit.putConstraint({ from: id, to: clear, outcome: 'success', evaluation: 'both', expression: '@Missing > 0' });
  });
  const saved = async () => {
    await designer.saved();
    return Object.values(savedPackage(workspace, file).tasks);
  };
  const tasks = new Tasks(designer);
  const { editor, problems } = designer;
  await designer.open(file);

  await problems.filter({ hasText: 'Missing' }).getByRole('button').first().click();
  await expect(editor).toContainText('Data Flow → Clear');
  await editor.getByRole('textbox', { name: 'Expression' }).fill('LEN(@Table) > 0');
  await editor.getByLabel('waits for').selectOption('Any one of them (OR)');
  await expect(tasks.constraint('Data Flow', 'Clear')).toHaveText('Success and LEN(@Table) > 0');

  const variables = await designer.tab('Variables');
  await variables.getByRole('button', { name: 'New variable…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Statement');
  await dialog.getByLabel('Scope').selectOption('Clear');
  await dialog.getByLabel('Holds').selectOption('The result of an expression');
  await dialog.getByRole('textbox', { name: 'Expression' }).fill('"DELETE FROM " + @Table');
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(variables.getByRole('region', { name: 'Variables of Clear' })).toContainText('= DELETE FROM FactOrders');

  await designer.tab('Problems');
  await problems.filter({ hasText: 'Clear' }).getByRole('button').first().click();
  await editor.getByRole('tab', { name: 'Expressions' }).click();
  await editor.getByLabel('Add an expression').selectOption('SQL');
  await editor.getByRole('textbox', { name: 'Expression for SQL' }).fill('@Statement');
  await expect(editor).toContainText('For now: DELETE FROM FactOrders');
  await expect(tasks.node('Clear').getByRole('img', { name: 'Valid' })).toBeVisible();
  await designer.saved();
  await page.reload();
  await editor.getByRole('tab', { name: 'General' }).click();
  await editor.getByLabel('Delay validation').check();
  await editor.getByRole('button', { name: 'Close the editor' }).click();
  expect(await saved()).toContainEqual(
    expect.objectContaining({ name: 'Clear', waitsFor: 'any', delayValidation: true }),
  );

  await tasks.fit();
  await drag(tasks.title('Clear'), await tasks.inside('Nightly'));
  await expect(page.getByText('Removed 1 constraint')).toBeVisible();
  expect((await saved()).find(({ name }) => name === 'Clear')).toHaveProperty(
    'parent',
    expect.stringMatching(/^nightly/),
  );
  const canvas = await boxOf(designer.canvas);
  await drag(tasks.title('Clear'), { x: canvas.x + 200, y: canvas.y + 400 });
  expect((await saved()).find(({ name }) => name === 'Clear')).not.toHaveProperty('parent');
  await page.keyboard.press('Control+Z');
  await page.keyboard.press('Control+Z');
  await expect(tasks.constraint('Data Flow', 'Clear')).toBeAttached();

  await tasks.node('Clear').focus();
  await page.keyboard.press('Space');
  await page.keyboard.press('c');
  await dialog.getByRole('button', { name: 'Add' }).press('Enter');
  await expect(tasks.constraint('Clear', 'Nightly')).toBeAttached();
  await page.keyboard.press('d');
  await expect(tasks.node('Clear')).toContainText('Disabled');
  await page.keyboard.press('Control+D');
  await expect(tasks.node('Clear 2')).toContainText('Disabled');
  await page.keyboard.press('n');
  await expect(designer.canvas.getByRole('textbox', { name: 'Note' })).toBeFocused();
  await page.keyboard.type('Runs at two');
  await page.keyboard.press('Enter');
  await expect(tasks.node('Note: Runs at two')).toBeVisible();
  await tasks.node('Data Flow').press('Enter');
  await expect(designer.canvas.getByText('Start with a source')).toBeVisible();
  await page.keyboard.press('u');
  await tasks.title('Nightly').click({ modifiers: ['Shift'] });
  await page.keyboard.press('Delete');
  expect((await saved()).map(({ name }) => name).sort()).toEqual(['Clear', 'Clear 2']);
});

test('loops call another package, past a placeholder that is disabled', async ({ designer, page, workspace }) => {
  const empty = { ...newPackage(), tasks: {} };
  writePackage(
    workspace,
    'Child.mill.json',
    ({ edit }) => {
      edit.putParameter({ name: 'Source', type: { kind: 'DT_WSTR', length: 99 }, value: null, required: true });
      edit.addTask('sequence', { name: 'Inner' });
    },
    empty,
  );
  const unknown = {
    kind: 'Microsoft.MessageQueueTask',
    name: 'Tell',
    properties: { title: 'Message Queue Task' },
    components: {},
    paths: {},
  };
  writePackage(
    workspace,
    'Parent.mill.json',
    ({ edit }) => {
      edit.putVariable({ name: 'i', type: { kind: 'DT_I4' }, value: '0' });
      const twice = edit.addTask('forLoop', { name: 'Twice' });
      edit.addTask('executePackage', {
        name: 'Call',
        parent: edit.addTask('foreachFile', { name: 'Files', parent: twice }),
      });
    },
    { ...empty, tasks: { unknown } },
  );
  const tasks = new Tasks(designer);
  await designer.open('Parent.mill.json');

  await expect(tasks.node('Tell')).toContainText('Placeholder · Message Queue Task');
  await tasks.edit('Tell', async (editor) => {
    await editor.getByRole('button', { name: 'Disable the task' }).click();
  });
  await tasks.edit('Twice', async (editor) => {
    await editor.getByRole('textbox', { name: 'Repeat while' }).fill('@i < 2');
    await editor.getByLabel('After each turn: variable').selectOption('User::i');
    await editor.getByLabel('After each turn: value').fill('@i + 1');
  });
  await tasks.edit('Files', async (editor) => {
    await editor.getByRole('textbox', { name: 'Folder' }).fill('data');
    await editor.getByRole('textbox', { name: 'Files' }).fill('*.csv');
    await editor.getByRole('button', { name: 'Add a variable' }).click();
    await tasks.newVariable(editor.getByLabel('Name of variable 1'), 'File');
  });
  await tasks.edit('Call', async (editor) => {
    await editor.getByRole('combobox', { name: 'Package', exact: true }).fill('Child.mill.json');
    await page.keyboard.press('Enter');
    await expect(editor.locator('option[value=Source]')).toBeAttached();
    await editor.getByRole('button', { name: 'Add a parameter' }).click();
    await expect(editor.getByLabel('Name of parameter 1')).toHaveValue('Source');
    await editor.getByLabel('Value of parameter 1').selectOption('User::File');
  });

  await designer.run();
  const ran = page.getByRole('list', { name: 'Tasks of the run' }).getByRole('listitem');
  await expect(ran).toHaveText([/^Tell.*Disabled$/, /^Twice/, /^Files.*2 times/, /^Call.*4 times/, /^Inner.*4 times/]);
});
