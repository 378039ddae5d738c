import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newPackage } from '../shared/src/document/index.ts';
import { expect, savedComponents, savedPackage, test, writePackage } from './support/index.ts';

test('Run asks about rows that go nowhere, until they are to be dropped', async ({ designer, page, workspace }) => {
  writePackage(workspace, 'Nowhere.mill.json', (flow) => {
    flow.add('databaseSource', { name: 'Customers', connection: 'shop', table: { name: 'customers' } });
  });
  await designer.open('Nowhere.mill.json');
  await expect(designer.problems).toHaveText([/Customers\s+Output has no path/]);
  const run = page.getByRole('button', { name: 'Run', exact: true });
  const question = page.getByRole('dialog', { name: 'Some rows go nowhere' });
  const state = page.getByRole('status', { name: 'Run state' });
  const port = designer.node('Customers').locator('[data-output=Output]');
  await expect(port).toHaveText('Goes nowhere');

  await run.click();
  await expect(question.getByRole('listitem')).toHaveText(['Output of Customers']);
  await question.getByRole('button', { name: 'Cancel' }).click();
  await expect(state).toBeHidden();

  await run.click();
  await question.getByRole('button', { name: 'Always drop them, and run' }).click();
  await expect(state).toContainText('Succeeded', { timeout: 45_000 });
  await expect(await designer.tab('Runs')).toContainText('dropped 8 rows at Output');
  await expect(port).toHaveText('Dropped');
  await designer.saved();
  expect(savedComponents(workspace, 'Nowhere.mill.json')[0]?.outputs[0]?.dropsRows).toBe(true);

  await designer.edit('Customers', 'Inputs and Outputs');
  await designer.editor.getByRole('checkbox', { name: /^Drop the rows of Output/ }).uncheck();
  await run.click();
  await expect(question).toBeVisible();
});

test('Problems has what would fail a later task', async ({ designer, workspace }) => {
  writePackage(workspace, 'Later.mill.json', ({ edit }) => {
    const add = (kind: string, name: string, properties: Record<string, string>) => {
      const id = edit.addTask(kind, { name });
      for (const [property, value] of Object.entries(properties)) edit.setTaskProperty(id, property, value);
      return id;
    };
    edit.setTaskConnection(add('executeSql', 'Tidy', { sql: 'DELETE orders' }), 'shop');
    const loop = add('foreachFile', 'Each file', { folder: 'inbox' });
    edit.putConstraint({
      from: loop,
      to: add('executePackage', 'Call', { package: 'Gone.mill.json' }),
      outcome: 'success',
    });
    edit.putVariable({ name: 'Since', type: { kind: 'DT_DBDATE' }, value: '31/12/2024' });
  });
  await designer.open('Later.mill.json');
  const [missing, folder, sql, value] = [
    /There is no package/,
    /There is no folder inbox/,
    /syntax error/,
    /31\/12\/2024/,
  ];
  await expect(designer.problems).toHaveText([missing, folder, sql, value]);
  await designer.problems.filter({ hasText: sql }).getByRole('button').click();

  await designer.setOffline(true);
  await expect(designer.problems).toHaveText([missing, value]);
  mkdirSync(join(workspace, 'inbox'));
  await designer.setOffline(false);
  await expect(designer.problems).toHaveText([missing, sql, value]);
});

test('a variable of format 1 shows that it cuts seconds, and can be made to fail instead', async ({
  designer,
  page,
  workspace,
}) => {
  const file = 'Old.mill.json';
  const variables = { since: { name: 'Since', type: { kind: 'DT_DBTIMESTAMP' }, value: null } };
  writeFileSync(join(workspace, file), JSON.stringify({ ...newPackage(), formatVersion: 1, variables }));
  await designer.open(file);
  await (await designer.tab('Variables')).getByRole('button', { name: /^Since/ }).click();
  const cuts = page.getByRole('checkbox', { name: /^Cut a time/ });
  await expect(cuts).toBeChecked();
  await cuts.uncheck();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(() => savedPackage(workspace, file)).toMatchObject({ formatVersion: 3 });
  expect(savedPackage(workspace, file).variables).toEqual(variables);
});
