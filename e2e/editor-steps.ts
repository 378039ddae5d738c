import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import type { Locator, Page } from '@playwright/test';
import Sqlite from 'libsql';
import type { TestPostgres } from '../server/test/databases.ts';
import type { Designer } from './support/designer.ts';
import { expect } from './support/index.ts';

// What a user does in the Advanced Editor, and the databases that the specs do it on.

export interface Database {
  /** Its kind, as the connection dialog lists it. */
  readonly title: string;
  /** By label: what to type into that dialog. */
  readonly fields: Record<string, string>;
  /** Runs statements, and gives the last one's rows as text. */
  query(sql: string): Promise<(string | null)[][]>;
}

export const sqliteIn = (workspace: string, file = 'store.db'): Database => ({
  title: 'SQLite',
  fields: { 'Database file': file },
  async query(sql) {
    const database = new Sqlite(join(workspace, file));
    try {
      if (!/^SELECT/.test(sql)) {
        database.exec(sql);
        return [];
      }
      const rows = database.prepare(sql).raw().all();
      return rows.map((row) => row.map((value) => (value === null ? null : String(value))));
    } finally {
      database.close();
    }
  },
});

export const onPostgres = ({ settings, password, query }: TestPostgres): Database => ({
  title: 'PostgreSQL',
  fields: {
    Host: settings.host,
    Port: String(settings.port),
    Database: settings.database,
    User: settings.user,
    Password: password,
  },
  query,
});

export const button = (scope: Locator, name: string | RegExp) => scope.getByRole('button', { name, exact: true });

export const problemCard = ({ editor }: Designer) => editor.getByRole('region', { name: 'Problem' });

export const showTab = ({ editor }: Designer, name: string) => editor.getByRole('tab', { name, exact: true }).click();

export async function fillIn(scope: Locator, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await scope.getByLabel(label, { exact: true }).fill(value);
}

/** Opens the dialog from the Connection Properties tab, and fills it in. */
export async function draftConnection(designer: Designer, name: string, { title, fields }: Omit<Database, 'query'>) {
  await button(designer.editor, 'New connection…').click();
  const dialog = designer.page.getByRole('dialog');
  await dialog.getByLabel('Kind').selectOption(title);
  await fillIn(dialog, { Name: name, ...fields });
  return dialog;
}

export async function createConnection(designer: Designer, name: string, database: Omit<Database, 'query'>) {
  const dialog = await draftConnection(designer, name, database);
  await button(dialog, 'Create').click();
  await expect(dialog).toBeHidden();
}

/** Picks the option whose text starts so. */
export async function choose(select: Locator, start: string) {
  const option = select.locator('option', { hasText: new RegExp(`^${start}( |$)`) });
  await select.selectOption(await option.getAttribute('value'));
}

export const pickConnection = ({ editor }: Designer, name: string) =>
  choose(editor.getByLabel('Connection', { exact: true }), name);

export const pickTable = ({ editor }: Designer, name: string) =>
  editor.getByRole('option', { name: new RegExp(`(^|\\.)${name}$`) }).click();

/** A row of Column Mapping. Its accessible name says what it is mapped to. */
export const column = ({ editor }: Designer, bank: 'left' | 'right', name: string) =>
  editor
    .getByRole('listbox')
    .nth(bank === 'left' ? 0 : 1)
    .getByRole('option', { name: new RegExp(`^${name},`) });

export const dragToMap = (designer: Designer, from: string, to: string) =>
  column(designer, 'left', from).dragTo(column(designer, 'right', to));

/** Replaces the text of a code editor, and leaves it. */
export async function write(editor: Locator, text: string) {
  await editor.fill(text);
  await editor.blur();
}

export const expectStatus = (designer: Designer, name: string, status: string) =>
  expect(designer.node(name)).toHaveAttribute('data-status', status);

/** The designer has no frames, so axe can do without a second page and without listing what passes. */
export const axeOn = (page: Page) => new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });

/** axe finds nothing of any weight in a part of the page, by default the editor. */
export async function expectAccessible({ page }: Designer, within = 'aside[aria-label="Advanced Editor"]') {
  const { violations } = await axeOn(page).include(within).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

export const [source, destination] = ['Database Source', 'Database Destination'];

/** Draws a flow that copies one table into another, mapped by name. */
export async function drawCopy(designer: Designer, database: Database, from: string, to: string) {
  await designer.newPackage('Copy');
  await designer.add(source, { x: 240, y: 100 });
  await designer.add(destination, { x: 240, y: 260 });
  await designer.connect(source, destination);
  await designer.edit(source);
  await createConnection(designer, 'Store', database);
  await pickTable(designer, from);
  await expectStatus(designer, source, 'VS_ISVALID');
  await designer.edit(destination);
  await pickConnection(designer, 'Store');
  await pickTable(designer, to);
  await showTab(designer, 'Column Mapping');
  await button(designer.editor, 'Auto-map').click();
}
