import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newPackage, serialize } from '@millrace/shared/document';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { accessFor, openPackage, Workspace } from './index.ts';
import { storeSecret } from './secrets.ts';

const warehouse = {
  name: 'Ware house',
  kind: 'postgres',
  settings: { host: 'db.example', user: 'etl' },
  secret: 'WARE_HOUSE',
};
const changed = (settings) => ({ ...warehouse, settings: { ...warehouse.settings, ...settings } });

let root: string;
let file: string;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'millrace-test-'));
  file = join(root, 'load.mill.json');
  writeFileSync(file, serialize({ ...newPackage(), connections: { warehouse } }));
});
afterEach(() => rmSync(root, { recursive: true }));

test('a password is stored where only its owner can read it, and git does not look', () => {
  expect(storeSecret(root, { ...warehouse, secret: undefined }, 'hunter2')).toBe('WARE_HOUSE');
  expect(statSync(join(root, '.millrace/secrets.json')).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(root, '.millrace/.gitignore'), 'utf8')).toBe('*\n');
});

test.each([
  ['typed', () => storeSecret(root, warehouse, 'hunter2')],
  ['in the environment', () => vi.stubEnv('MILLRACE_SECRET_WARE_HOUSE', 'hunter2')],
])('a password that was %s does not follow an edit to another host or port', (_, provide) => {
  provide();
  const { secretOf } = accessFor(new Workspace(root).scopeFor());
  expect(secretOf(changed({ database: 'other' }))).toBe('hunter2');
  expect(() => secretOf(changed({ host: 'other.example' }))).toThrow('has no password for this server');
  expect(() => secretOf(changed({ port: 1 }))).toThrow('MILLRACE_SECRET_WARE_HOUSE');
});

test("a connection string's password reaches the connector, and not the document", async () => {
  const { document, scope } = await openPackage(file, { 'Ware house': 'postgres://me:hunter2@other.example/dw' });
  expect(JSON.stringify(document)).not.toContain('hunter2');
  expect(accessFor(scope).secretOf(document.connections.warehouse)).toBe('hunter2');
});

test('a malformed connection string is blamed on its connection, and not repeated', async () => {
  const opening = openPackage(file, { 'Ware house': 'postgress://me:hunter2@other.example/dw' });
  await expect(opening).rejects.toThrow('--connection Ware house: The connection string is of no known form.');
  await expect(opening).rejects.not.toThrow('hunter2');
});
