import { connectionKindOf, sqlite } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import type { Identity } from '../connectors/coordination.ts';
import type { Session } from '../connectors/index.ts';

export const isDatabase = ({ kind }: Connection): boolean => connectionKindOf(kind)?.family === 'database';

/** For a database that is a file: the key of its lock, as `Turns` has it. */
export function fileKeyOf(connection: Connection, access: Access): string | undefined {
  if (connection.kind !== sqlite.kind) return undefined;
  return access.resolvePath(connection, String(connection.settings.path ?? '')).toLowerCase();
}

/** A file needs no session to say which database it is. */
export function fileIdentityOf(connection: Connection, access: Access): Identity | undefined {
  if (connection.kind !== sqlite.kind) return undefined;
  return { database: access.resolvePath(connection, String(connection.settings.path ?? '')), login: '' };
}

export const identityOf = async (session: Session, connection: Connection, access: Access): Promise<Identity> =>
  (await session.locking?.identify(session.ask)) ?? (fileIdentityOf(connection, access) as Identity);

/** Two connections can share a session. */
export const isSame = (one: Identity, other: Identity): boolean =>
  one.database === other.database && one.login === other.login;
