import { connectionKindOf } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import type { Access } from '../access.ts';

/** Equal for connections whose settings lead the same way. Different routes may still end in one database. */
export function routeOf(connection: Connection, access: Access): string {
  const { kind, settings } = connection;
  const given = connectionKindOf(kind)?.settings.safeParse(settings).data ?? settings;
  const path = typeof given.path === 'string' && given.path ? access.resolvePath(connection, given.path) : undefined;
  return JSON.stringify([kind, Object.entries({ ...given, path }).sort(), connection.secret]);
}
