import { existsSync } from 'node:fs';
import { connectionRoutes, type DraftedConnection, type GivenPassword } from '@millrace/shared/api';
import { connectionKindOf } from '@millrace/shared/connections';
import { type Connection, newPackage } from '@millrace/shared/document';
import { Router } from 'express';
import type { Access } from '../access.ts';
import { configuredConnection } from '../configurations/index.ts';
import { parseConnectionString, proposeTable, withSession } from '../connectors/index.ts';
import { expandPattern, wildcard } from '../formats/index.ts';
import { withDescriber } from '../metadata/index.ts';
import { UserError } from '../user-error.ts';
import type { EffectiveConnection } from '../variables/effective-connection.ts';
import { approve, contactsOf, unapproved } from '../workspace/hosts.ts';
import { accessFor, knownSecrets, type Workspace } from '../workspace/index.ts';
import { secretKey, storeSecret } from '../workspace/secrets.ts';
import { handle } from './handle.ts';

async function testConnection(connection: Connection, access: Access): Promise<string> {
  const family = connectionKindOf(connection.kind)?.family ?? 'database';
  if (family === 'database') return withSession(connection, access, async () => 'Connected.');
  if (family === 'mail') {
    const { withMailServer } = await import('../mail/smtp.ts');
    return withMailServer(connection, access, async () => 'Connected. No message was sent.');
  }
  const path = String(connection.settings.path ?? '');
  if (family === 'cache' && path === '') return 'It holds rows only during a run, so there is nothing to test.';
  if (path !== '' && !wildcard.test(path) && !existsSync(access.resolvePath(connection, path)))
    throw new UserError(`There is no file ${path} yet. A source needs one, and a destination creates it.`);
  const { length } = await expandPattern(connection, access);
  return length === 1 ? 'Found the file.' : `Found ${length} files.`;
}

const textOf = (password: GivenPassword): string =>
  typeof password === 'string' ? password : (parseConnectionString(password.within).secret ?? '');

export function connectionRouter(workspace: Workspace): Router {
  const router = Router();
  const accessAt = (file: string | undefined): Access => accessFor(workspace.scopeFor(file));

  const effective = ({
    file,
    document = newPackage(),
    connection,
    id,
  }: DraftedConnection): Promise<EffectiveConnection> =>
    configuredConnection(workspace.scopeFor(file), document, connection, id);

  /** An expression may have no value until a run gives it one. */
  const effectiveOrOwn = (draft: DraftedConnection): Promise<Connection> =>
    effective(draft).then(
      ({ connection }) => connection,
      (error: unknown) => (error instanceof UserError ? draft.connection : Promise.reject(error)),
    );

  handle(router, connectionRoutes.test, async ({ password: typed, ...draft }) => {
    const scope = workspace.scopeFor(draft.file);
    try {
      const { connection, password = typed === undefined ? undefined : textOf(typed) } = await effective(draft);
      const waiting = unapproved(workspace.root, contactsOf(scope, connection));
      if (waiting.length > 0) return { ok: false, message: 'Nothing was contacted.', unapproved: waiting };
      const access = { ...accessFor(scope), ...(password !== undefined && { secretOf: () => password }) };
      return { ok: true, message: await testConnection(connection, access) };
    } catch (error) {
      if (error instanceof UserError) return { ok: false, message: error.message };
      throw error;
    }
  });

  handle(router, connectionRoutes.storePassword, async ({ password, everywhere, ...draft }) => {
    const [{ root }, scope, { connection }] = [workspace, workspace.scopeFor(), draft];
    approve(root, contactsOf(scope, connection));
    const used = await effectiveOrOwn(draft);
    const [waiting] = unapproved(root, contactsOf(scope, used));
    if (waiting) {
      throw new UserError(
        `An expression sends this password to ${waiting.address}, which you have not approved. Allow it with Test Connection.`,
      );
    }
    const named = storeSecret(root, connection, textOf(password), { everywhere });
    if (secretKey(used) === secretKey(connection)) return named;
    return storeSecret(root, { ...used, ...named }, textOf(password), { everywhere });
  });

  handle(router, connectionRoutes.hasPassword, async (draft) => ({
    hasPassword: secretKey(await effectiveOrOwn(draft)) in knownSecrets(workspace.scopeFor(draft.file)),
  }));

  handle(router, connectionRoutes.parse, ({ text }) => {
    const { secret, ...parsed } = parseConnectionString(text);
    return { ...parsed, hasPassword: secret !== undefined };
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
