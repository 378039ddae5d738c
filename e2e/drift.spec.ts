import { button, column, destination, dragToMap, drawCopy, expectStatus, source } from './editor-steps.ts';
import { expect, sqliteIn, test } from './support/index.ts';

test('an altered table needs new metadata only while connected, and Refresh keeps the mappings', async ({
  designer,
  workspace,
}) => {
  const database = sqliteIn(workspace);
  await database.query(`
    CREATE TABLE people (id INT, name VARCHAR(20), fax VARCHAR(20));
    CREATE TABLE contacts (id INT, full_name VARCHAR(60))`);
  await drawCopy(designer, database, 'people', 'contacts');
  await dragToMap(designer, 'name', 'full_name');
  await designer.saved();

  await database.query(`
    DROP TABLE people;
    CREATE TABLE people (email VARCHAR(80), name VARCHAR(50), id INT);
    INSERT INTO people VALUES ('ada@example.com', 'Augusta Ada King, Countess of Lovelace', 1)`);
  await designer.page.reload();
  await expectStatus(designer, source, 'VS_NEEDSNEWMETADATA');
  await expect(designer.problems).toHaveText([/people differs from the stored metadata/]);

  await designer.setOffline(true);
  await expectStatus(designer, source, 'VS_ISVALID');
  await expect(designer.problems).toHaveCount(0);

  await designer.setOffline(false);
  await expectStatus(designer, source, 'VS_NEEDSNEWMETADATA');
  await designer.edit(source);
  await button(designer.editor, 'Refresh metadata').first().click();
  await expectStatus(designer, source, 'VS_ISVALID');
  await expect(designer.problems).toHaveCount(0);

  await designer.edit(destination, 'Column Mapping');
  await expect(column(designer, 'left', 'id')).toHaveAccessibleName(/mapped to id$/);
  await expect(column(designer, 'left', 'name')).toHaveAccessibleName('name, DT_WSTR(50), mapped to full_name');
  await expect(column(designer, 'left', 'email')).toHaveAccessibleName(/unmapped/);
  await expect(column(designer, 'left', 'fax')).toHaveCount(0);

  await designer.run();
  expect(await database.query('SELECT * FROM contacts')).toEqual([['1', 'Augusta Ada King, Countess of Lovelace']]);
});
