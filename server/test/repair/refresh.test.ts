import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serialize } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { Command } from 'commander';
import Sqlite from 'libsql';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Flow } from '../../../shared/test/flow.ts';
import { addRefreshCommand } from '../../src/cli/refresh.ts';

let folder: string;
const saved = () => readFileSync(join(folder, 'Copy.mill.json'), 'utf8');
const mappings = () =>
  Object.values(JSON.parse(saved()).tasks['data-flow'].components).flatMap(({ inputs }) =>
    inputs.map((input) => input.externalMetadata.mappings),
  );

function alter(sql) {
  const database = new Sqlite(join(folder, 'db.sqlite'));
  database.exec(sql);
  database.close();
}

async function refresh(...flags) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const program = new Command().exitOverride();
  addRefreshCommand(program);
  await program.parseAsync(['refresh', folder, ...flags], { from: 'user' });
  const result = { status: process.exitCode ?? 0, text: log.mock.calls.join('\n').replaceAll(join(folder, '/'), '') };
  log.mockRestore();
  process.exitCode = undefined;
  return result;
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'millrace-test-'));
  const columns = '(id INT, cust_nm VARCHAR(20), phone VARCHAR(20))';
  alter(`CREATE TABLE people ${columns}; CREATE TABLE contacts ${columns}`);
  const flow = new Flow();
  const types = { id: dt('DT_I8'), cust_nm: dt('DT_WSTR', 20), phone: dt('DT_WSTR', 20) };
  const [from, to] = [flow.table('source', 'people', types), flow.table('destination', 'contacts', types)];
  flow.attach(from, to);
  to.input('Input').autoMap();
  writeFileSync(join(folder, 'Copy.mill.json'), serialize(flow.document));
});

afterEach(() => rmSync(folder, { recursive: true }));

test('a check reports drift and writes nothing, and a refresh says what it changed and keeps the mappings', async () => {
  const [before, mapped] = [saved(), mappings()];
  expect(await refresh()).toEqual({ status: 0, text: 'Copy.mill.json: up to date' });
  alter('ALTER TABLE people RENAME cust_nm TO CustomerName; ALTER TABLE people ADD age INT');
  const changes = `
  people (people): cust_nm is now CustomerName (one name is short for the other)
    contacts: cust_nm is mapped to cust_nm
  people (people): age DT_I8 is new`;
  expect(await refresh('--check')).toEqual({ status: 1, text: `Copy.mill.json: out of date${changes}` });
  expect(saved()).toBe(before);
  expect(await refresh()).toEqual({ status: 0, text: `Copy.mill.json: refreshed${changes}` });
  expect(mappings()).toEqual(mapped);
  expect((await refresh('--check')).status).toBe(0);
});

test.each([
  [['--rename', 'Phone=EMAIL'], 3],
  [['--removed', 'phone'], 2],
])('a doubtful rename leaves the package alone until it is told %j', async (flags, mappingCount) => {
  const before = saved();
  alter('ALTER TABLE people DROP phone; ALTER TABLE people ADD email VARCHAR(20)');
  for (const others of [[], ['--rename', 'phone=emial']])
    expect(await refresh(...others)).toEqual({ status: 1, text: expect.stringContaining('add --rename phone=email') });
  expect(saved()).toBe(before);
  expect((await refresh(...flags)).status).toBe(0);
  expect(Object.keys(mappings()[0])).toHaveLength(mappingCount);
});

test('a mapped column that is gone is an error that is left to mend', async () => {
  alter('ALTER TABLE people DROP phone');
  expect((await refresh('--rename', 'phone=nothing')).text).toContain('No new column has the name that you gave phone');
  expect(await refresh()).toEqual({
    status: 1,
    text: expect.stringContaining('error: contacts: phone no longer arrives'),
  });
});

test('a missing table and a damaged package fail the check, and neither hides the other', async () => {
  alter('DROP TABLE contacts');
  writeFileSync(join(folder, 'Bad.mill.json'), '{');
  const { status, text } = await refresh('--check', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(text).packages).toMatchObject([
    { outcome: 'unreadable', errors: [expect.stringContaining('not valid JSON')] },
    { outcome: 'unreadable', errors: [expect.stringContaining('contacts does not exist')] },
  ]);
});
