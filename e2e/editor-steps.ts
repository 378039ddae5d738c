import type { Locator } from '@playwright/test';
import type { Designer } from './support/designer.ts';
import { type Database, expect } from './support/index.ts';

// What a user does in the Advanced Editor.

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
