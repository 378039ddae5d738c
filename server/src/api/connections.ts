import { existsSync } from 'node:fs';
import { connectionRoutes } from '@millrace/shared/api';
import { connectionKindOf } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import { Router } from 'express';
import type { Access } from '../access.ts';
import { parseConnectionString, proposeTable, withSession } from '../connectors/index.ts';
import { expandPattern, wildcard } from '../formats/index.ts';
import { withDescriber } from '../metadata/index.ts';
import { UserError } from '../user-error.ts';
import { accessFor, knownSecrets, type Workspace } from '../workspace/index.ts';
import { secretKey, storeSecret } from '../workspace/secrets.ts';
import { handle } from './handle.ts';

async function testConnection(connection: Connection, access: Access): Promise<string> {
  const family = connectionKindOf(connection.kind)?.family ?? 'database';
  if (family === 'database') return withSession(connection, access, async () => 'Connected.');
  const path = String(connection.settings.path ?? '');
  if (family === 'cache' && path === '') return 'It holds rows only during a run, so there is nothing to test.';
  if (path !== '' && !wildcard.test(path) && !existsSync(access.resolvePath(connection, path)))
    throw new UserError(`There is no file ${path} yet. A source needs one, and a destination creates it.`);
  const { length } = await expandPattern(connection, access);
  return length === 1 ? 'Found the file.' : `Found ${length} files.`;
}

export function connectionRouter(workspace: Workspace): Router {
  const router = Router();
  const accessAt = (file: string | undefined): Access => accessFor(workspace.scopeFor(file));

  handle(router, connectionRoutes.test, async ({ file, connection, password }) => {
    const access = password === undefined ? accessAt(file) : { ...accessAt(file), secretOf: () => password };
    try {
      return { ok: true, message: await testConnection(connection, access) };
    } catch (error) {
      if (error instanceof UserError) return { ok: false, message: error.message };
      throw error;
    }
  });

  handle(router, connectionRoutes.storePassword, ({ connection, password }) => ({
    secret: storeSecret(workspace.root, connection, password),
  }));

  handle(router, connectionRoutes.hasPassword, ({ file, connection }) => ({
    hasPassword: secretKey(connection) in knownSecrets(workspace.scopeFor(file)),
  }));

  handle(router, connectionRoutes.parse, ({ name, text }) => {
    const { kind, settings, secret: password } = parseConnectionString(text);
    const secret = password === undefined ? undefined : storeSecret(workspace.root, { name, kind, settings }, password);
    return { kind, settings, secret };
  });

  handle(router, connectionRoutes.tables, async ({ file, connection }) => ({
    tables: await withSession(connection, accessAt(file), (session) => session.listTables()),
  }));

  handle(router, connectionRoutes.describe, ({ file, question }, signal) =>
    withDescriber(accessAt(file), (describer) => describer.answer(question, signal)),
  );

  handle(router, connectionRoutes.proposeTable, ({ connection, table, columns }) => ({
    sql: proposeTable(connection.kind, table, columns),
  }));

  handle(router, connectionRoutes.createTable, async ({ file, connection, sql }) => {
    await withSession(connection, accessAt(file), (session) => session.execute(sql), { create: true });
    return {};
  });

  return router;
}
