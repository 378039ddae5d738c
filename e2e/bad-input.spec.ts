import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '../server/test/databases.ts';
import {
  button,
  column,
  destination,
  draftConnection,
  drawCopy,
  expectStatus,
  fillIn,
  pickTable,
  problemCard,
  showTab,
  source,
  write,
} from './editor-steps.ts';
import { expect, onPostgres, sqliteIn, test } from './support/index.ts';

test('a dead host and a wrong password are explained, and the password is never shown', async ({
  designer,
  workspace,
  postgres,
}) => {
  const { editor, page } = designer;
  const { title, fields } = onPostgres(postgres);
  await postgres.query('CREATE TABLE orders (id int)');
  await designer.newPackage('Secrets');
  await designer.add(source, { x: 240, y: 100 });
  await designer.edit(source);

  const closedPort = String(await freePort());
  const dialog = await draftConnection(designer, 'Store', { title, fields: { ...fields, Port: closedPort } });
  await button(dialog, 'Test Connection').click();
  await expect(dialog.getByRole('alert')).toContainText(closedPort);

  await fillIn(dialog, { Port: fields.Port, Password: 'not the password' });
  await button(dialog, 'Test Connection').click();
  await expect(dialog.getByRole('alert')).toContainText(/password/);
  await button(dialog, 'Create').click();
  await expect(dialog).toBeHidden();
  await expect(editor.getByRole('alert')).toContainText(/password/);

  await button(editor, 'Edit connection').click();
  await expect(dialog.getByLabel('Password')).toBeEmpty();
  await dialog.getByLabel('Connection string').fill(postgres.url);
  await button(dialog, 'Fill in').click();
  await expect(dialog.getByLabel('Connection string')).toBeEmpty();
  await button(dialog, 'Save').click();
  await pickTable(designer, 'orders');
  await expectStatus(designer, source, 'VS_ISVALID');

  await designer.saved();
  expect(await readFile(join(workspace, 'Secrets.mill.json'), 'utf8')).not.toContain(postgres.password);
  expect(await page.content()).not.toContain(postgres.password);
});

test('invalid SQL and a dropped table are explained in place, and cost no mapping', async ({ designer, workspace }) => {
  const { editor } = designer;
  const database = sqliteIn(workspace);
  await database.query(`
    CREATE TABLE people (id INT, name VARCHAR(20));
    INSERT INTO people VALUES (1, 'Ada');
    CREATE TABLE contacts (id INT, name VARCHAR(20))`);
  await drawCopy(designer, database, 'people', 'contacts');

  await designer.edit(source, 'Connection Properties');
  await editor.getByLabel('Read from').selectOption('SQL query');
  const sql = editor.getByRole('textbox', { name: 'SQL' });
  await write(sql, 'SELECT id, nmae FROM people');
  await expect(problemCard(designer)).toContainText('nmae');
  await expectStatus(designer, source, 'VS_ISBROKEN');
  await showTab(designer, 'Properties');
  await designer.problems.getByText('nmae').click();
  await expect(sql).toHaveText('SELECT id, nmae FROM people');
  await write(sql, 'SELECT id, name FROM people');
  await expectStatus(designer, source, 'VS_ISVALID');

  await database.query('DROP TABLE contacts');
  await designer.edit(destination, 'Column Mapping');
  await button(editor, 'Refresh metadata').click();
  await expect(problemCard(designer)).toContainText('contacts');
  await expectStatus(designer, destination, 'VS_ISBROKEN');
  await expect(column(designer, 'left', 'name')).toHaveAccessibleName(/mapped to name$/);

  await showTab(designer, 'Connection Properties');
  await button(editor, 'New table…').click();
  const dialog = designer.page.getByRole('dialog');
  await expect(dialog.getByRole('textbox', { name: 'Statement' })).toContainText(/CREATE TABLE "?contacts/);
  await button(dialog, 'Create table').click();
  await expectStatus(designer, destination, 'VS_ISVALID');
  await designer.run();
  expect(await database.query('SELECT * FROM contacts')).toEqual([['1', 'Ada']]);
});
