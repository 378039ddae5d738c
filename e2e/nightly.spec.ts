import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMailServer } from '../server/test/mail-server.ts';
import {
  button,
  createConnection,
  destination,
  fillIn,
  pickConnection,
  pickTable,
  showTab,
  write,
} from './editor-steps.ts';
import type { Designer } from './support/designer.ts';
import { expect, sqliteIn, test } from './support/index.ts';
import { Tasks } from './task-steps.ts';

/** A new package, without the data flow that it starts with. */
async function startPackage(designer: Designer, name: string) {
  await designer.newPackage(name);
  const tasks = new Tasks(designer);
  await tasks.show();
  await expect(tasks.node('Data Flow')).toBeFocused();
  await designer.page.keyboard.press('Delete');
  return tasks;
}

async function writeSql(designer: Designer, sql: string) {
  await pickConnection(designer, 'Warehouse');
  await write(designer.editor.getByRole('textbox', { name: 'SQL' }), sql);
}

async function buildChild(designer: Designer) {
  const tasks = await startPackage(designer, 'Totals');
  await tasks.addNext('Execute SQL', 'Add up');
  await tasks.edit('Add up', () => writeSql(designer, 'INSERT INTO totals SELECT sum(amount) FROM sales'));
}

async function buildLoad(designer: Designer, tasks: Tasks) {
  const source = 'Flat File Source';
  await tasks.title('Load sales').dblclick();
  await designer.add(source, { x: 240, y: 100 });
  await designer.add(destination, { x: 240, y: 260 });
  await designer.connect(source, destination);
  await designer.edit(source);
  await createConnection(designer, 'Sales file', { title: 'File', fields: { Path: 'inbox/1.csv' } });
  await designer.edit(destination);
  await pickConnection(designer, 'Warehouse');
  await pickTable(designer, 'sales');
  await showTab(designer, 'Column Mapping');
  await button(designer.editor, 'Auto-map').click();
  await tasks.show();
  await designer.problems.getByRole('button', { name: "Read the loop's file" }).click();
}

async function buildMail(designer: Designer, tasks: Tasks, port: number) {
  await button(designer.canvas, 'Properties of the package').click();
  await showTab(designer, 'Event handlers');
  await designer.editor.getByLabel('Add a handler').selectOption('OnError');
  await tasks.addNext('Send Mail', 'Tell the team');
  await tasks.edit('Tell the team', async (editor) => {
    await createConnection(designer, 'Mail', {
      title: 'Mail server',
      fields: { Host: '127.0.0.1', Port: String(port) },
    });
    await fillIn(editor, { From: 'nightly@example.com', To: 'team@example.com', Subject: 'The nightly load failed' });
    await showTab(designer, 'Expressions');
    await editor.getByLabel('Add an expression').selectOption('Message');
    await write(
      editor.getByRole('textbox', { name: 'Expression for Message' }),
      '@[System::SourceName] + " on " + @File + ": " + @[System::ErrorDescription]',
    );
  });
  await tasks.show();
}

async function buildNightly(designer: Designer, mailPort: number) {
  const tasks = await startPackage(designer, 'Nightly');
  await tasks.addNext('Foreach File', 'Each file');
  await tasks.addNext('Sequence', 'All or nothing');
  await tasks.addNext('Execute SQL', 'Note the file');
  await tasks.addNext('Data Flow', 'Load sales');
  await tasks.fit();
  await tasks.title('All or nothing').click();
  await tasks.addNext('File System', 'Archive');
  await tasks.fit();
  await tasks.title('Each file').click();
  await tasks.addNext('Execute Package', 'Total up');
  await tasks.fit();

  await tasks.edit('Each file', async (editor) => {
    await button(editor, 'Browse').click();
    await editor.getByRole('option', { name: 'inbox' }).click();
    await fillIn(editor, { Files: '*.csv' });
    await button(editor, 'Add a variable').click();
    await tasks.newVariable(editor.getByLabel('Name of variable 1'), 'File');
  });
  await tasks.edit('All or nothing', (editor) => editor.getByLabel('Transaction').selectOption('required'));
  await tasks.edit('Note the file', async (editor) => {
    await writeSql(designer, 'INSERT INTO loads VALUES (?)');
    await button(editor, 'Add a parameter').click();
    await editor.getByLabel('Variable of parameter 1').selectOption('User::File');
  });
  await tasks.edit('Archive', async (editor) => {
    await editor.getByLabel('Operation').selectOption('Move file');
    await editor.getByLabel('Source comes from').selectOption('A variable');
    await editor.getByLabel('Source variable').selectOption('User::File');
    await fillIn(editor, { Destination: 'archive' });
  });
  await tasks.edit('Total up', (editor) => fillIn(editor, { Package: 'Totals.mill.json' }));
  await buildLoad(designer, tasks);
  await buildMail(designer, tasks, mailPort);
  return tasks;
}

test('a nightly package is built in the browser, loads its files, and mails the error in a bad one', async ({
  designer,
  workspace,
}) => {
  test.slow();
  const mail = await startMailServer();
  try {
    const warehouse = sqliteIn(workspace, 'databases/warehouse.db');
    await warehouse.query(`
      CREATE TABLE sales (id BIGINT PRIMARY KEY, amount BIGINT NOT NULL);
      CREATE TABLE loads (file TEXT);
      CREATE TABLE totals (amount BIGINT)`);
    for (const folder of ['inbox', 'archive']) mkdirSync(join(workspace, folder));
    const deliver = (name: string, rows: string) => writeFileSync(join(workspace, 'inbox', name), `id,amount\n${rows}`);
    const column = async (sql: string) => (await warehouse.query(sql)).flat();
    const state = async () => ({
      sales: await column('SELECT id FROM sales ORDER BY id'),
      loads: await column('SELECT substr(file, -5) FROM loads ORDER BY 1'),
      totals: await column('SELECT amount FROM totals'),
      inbox: readdirSync(join(workspace, 'inbox')),
      archive: readdirSync(join(workspace, 'archive')),
    });
    deliver('1.csv', '1,10\n2,20\n');
    deliver('2.csv', '3,30\n');

    await buildChild(designer);
    const tasks = await buildNightly(designer, mail.port);
    await expect(designer.problems).toHaveCount(0);

    await designer.run();
    expect(await state()).toEqual({
      sales: ['1', '2', '3'],
      loads: ['1.csv', '2.csv'],
      totals: ['60'],
      inbox: [],
      archive: ['1.csv', '2.csv'],
    });
    expect(mail.messages).toEqual([]);

    deliver('3.csv', '4,40\n');
    deliver('4.csv', '5,50\n6,sixty\n');
    await designer.run('Failed');
    expect(await state()).toEqual({
      sales: ['1', '2', '3', '4'],
      loads: ['1.csv', '2.csv', '3.csv'],
      totals: ['60'],
      inbox: ['4.csv'],
      archive: ['1.csv', '2.csv', '3.csv'],
    });
    expect(mail.messages).toMatchObject([
      {
        recipients: ['team@example.com'],
        subject: 'The nightly load failed',
        text: expect.stringMatching(/^Load sales on .*4\.csv: .*sixty/s),
      },
    ]);
    await button(designer.canvas, 'OnError').click();
    await expect(tasks.node('Tell the team')).toContainText(/\d m?s/);
  } finally {
    await mail.close();
  }
});
