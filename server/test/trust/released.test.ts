import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { describe, expect, test } from 'vitest';
import { History } from '../../src/jobs/history.ts';
import { requireWorkspaceFile } from '../../src/workspace/document-files.ts';
import { accessFor } from '../../src/workspace/scope.ts';
import { examplesIn, runExample } from '../sdk/examples.ts';
import { folderWith } from '../ssis/files.ts';
import { keptFolder } from './workspaces.ts';

/** What a release made, other than workspaces that can run. Never change any of it. */
const released = join(import.meta.dirname, 'released/format-1');

const jsonIn = (...path) => JSON.parse(readFileSync(join(released, ...path), 'utf8'));

function withPrivateFolder() {
  const root = folderWith().path('');
  cpSync(join(released, 'private'), join(root, '.millrace'), { recursive: true });
  return root;
}

describe('of format 1', () => {
  test.each(['Loads', 'Orders'])('the imported package %s exports as it did', (name) => {
    const folder = folderWith();
    cpSync(join(released, 'imports'), folder.path(''), { recursive: true });
    const { status, stderr } = folder.millrace('export', `${name}.mill.json`, '--out', 'today');
    expect(status, stderr).toBe(0);
    expect(folder.read(`today/${name}.dtsx`)).toBe(folder.read(`${name}.dtsx`));
  });

  test('the stored passwords still belong to their connections', () => {
    const access = accessFor({ root: withPrivateFolder() });
    const { sales, warehouse } = requireWorkspaceFile(join(keptFolder, 'format-1')).document.connections;
    expect([sales, warehouse].map(access.secretOf)).toEqual(['made-up for sales', 'made-up für the warehouse']);
  });

  test('the history opens whole', async () => {
    const stored = readdirSync(join(released, 'private/runs')).map((name) => jsonIn('private/runs', name).run);
    const runs = await new History(withPrivateFolder()).list('Main.mill.json');
    expect(runs.map(({ status }) => status)).toEqual(['failed', 'succeeded']);
    expect(runs).toMatchObject(stored.reverse());
  });

  test.each(examplesIn(join(released, 'sdk.md')))('"$heading" gives its rows', async ({ heading, code, printed }) => {
    expect(await runExample(code)).toEqual(printed);
    const rowsOfTable = (table) => new Libsql('databases/warehouse.db').prepare(`SELECT * FROM ${table}`).raw().all();
    for (const [target, lines] of Object.entries(jsonIn('sdk-rows.json')[heading])) {
      const found = target.endsWith('.csv')
        ? readFileSync(target, 'utf8').split(/\r?\n/)
        : rowsOfTable(target).map((row) => row.join('|'));
      expect(found).toEqual(lines);
    }
  });
});
