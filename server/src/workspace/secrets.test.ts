import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newPackage, serialize } from '@millrace/shared/document';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openPackage } from '../ssis/open-package.ts';
import { accessFor, Workspace } from './index.ts';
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
  expect(storeSecret(root, { ...warehouse, secret: undefined }, 'hunter2')).toEqual({ secret: 'WARE_HOUSE' });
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

const inForce = (connection) => accessFor({ root }).secretOf(connection);
const typed = (connection, password, options) => ({
  ...connection,
  ...storeSecret(root, connection, password, options),
});

test('another password for a login leaves the earlier one to the connections that use it', () => {
  const first = typed(warehouse, 'right');
  const second = typed(first, 'wrong');
  expect([first, second].map(inForce)).toEqual(['right', 'wrong']);
  expect(typed(first, 'right')).toEqual(warehouse);

  vi.stubEnv('MILLRACE_SECRET_WARE_HOUSE', 'given');
  expect(accessFor(new Workspace(root).scopeFor()).secretOf(second)).toBe('given');

  typed(first, 'rotated', { everywhere: true });
  expect([first, second].map(inForce)).toEqual(['rotated', 'rotated']);
  expect(readFileSync(join(root, '.millrace/secrets.json'), 'utf8')).not.toMatch(/right|wrong/);
});

test("a package in which a colleague retyped the password uses this user's own, whatever is typed later", () => {
  const pulled = { ...warehouse, secretAsOf: '2020-01-01T00:00:00.000Z' };
  expect(typed(pulled, 'mine')).toEqual(pulled);
  typed(warehouse, 'wrong');
  expect(inForce(pulled)).toBe('mine');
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
