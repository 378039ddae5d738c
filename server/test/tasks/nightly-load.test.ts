import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsePackage } from '@millrace/shared/document';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { writeSampleWorkspace } from '../../src/workspace/sample.ts';
import { RunnablePackage } from './package.ts';

const sample = readFileSync(new URL('../../../examples/Nightly load.mill.json', import.meta.url), 'utf8');

test('the nightly sample archives the good files and notes the bad one, however often it runs', async () => {
  const pack = new RunnablePackage(parsePackage(sample).document);
  await writeSampleWorkspace(pack.folder);
  expect(pack.codes()).toEqual([]);
  for (const _ of [1, 2]) expect((await pack.start()).status).toBe('succeeded');

  const database = new Database(join(pack.folder, 'databases/nightly.db'));
  const rows = (sql) => database.prepare(sql).raw().all();
  expect(rows('SELECT * FROM daily_totals ORDER BY 1')).toEqual([
    ['2024-11-04', 35.5],
    ['2024-11-05', 53.5],
  ]);
  expect(rows('SELECT substr(path, -8) FROM loaded_files').flat()).toEqual(['east.csv', 'west.csv']);
  expect(rows('SELECT * FROM load_errors')).toEqual([
    [expect.stringMatching(/north\.csv$/), 'Load its sales', expect.stringContaining('"n/a"')],
  ]);
  database.close();
  expect(readdirSync(join(pack.folder, 'output/inbox'))).toEqual(['north.csv']);
  expect(readdirSync(join(pack.folder, 'output/archive'))).toEqual(['east.csv', 'west.csv']);
});
