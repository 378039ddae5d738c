import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { described } from '../shared/test/flow.ts';
import { expect, test, writePackage } from './support/index.ts';

const markup = (word: string) => `<u id=${word}>`;

test('names and values that look like markup stay text, and the page runs no script that is put into it', async ({
  designer,
  page,
  context,
  server,
  workspace,
}) => {
  writeFileSync(join(workspace, 'odd.csv'), `${markup('column')}\n${markup('value')}\n`);
  writePackage(workspace, 'Odd.mill.json', (flow) => {
    const connection = flow.edit.putConnection({ name: markup('file'), kind: 'file', settings: { path: 'odd.csv' } });
    const source = flow.add('flatFileSource', { name: markup('source'), connection });
    source.reinitializeMetadata(described({ [markup('column')]: { kind: 'DT_WSTR', length: 50 } }));
    flow.after(source, 'databaseDestination', {
      name: markup('load'),
      connection: 'shop',
      table: { name: markup('table') },
    });
  });
  await designer.open('Odd.mill.json');
  await designer.tab('Problems');
  await expect(designer.problems.filter({ hasText: markup('table') })).not.toHaveCount(0);
  await expect(page.locator('u')).toHaveCount(0);
  await designer.edit(markup('source'));
  const preview = await designer.tab('Data preview');
  await expect(preview.getByRole('cell', { name: markup('value') })).toBeVisible();
  await expect(preview).toContainText(markup('column'));
  await expect(page.locator('u')).toHaveCount(0);

  // In a page of its own, since the browser logs the refusal as an error.
  const other = await context.newPage();
  await other.goto(server.url);
  await expect(other.addScriptTag({ content: 'document.title = "ran"' })).rejects.toThrow('Content Security Policy');
});
