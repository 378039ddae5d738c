import { connectionKindOf } from '@millrace/shared/connections';
import { type Connection, type Id, randomIds } from '@millrace/shared/document';
import { parseSettings } from '@millrace/shared/fields';
import { edit, saveWorkspace, useDesigner } from '../../state/index.ts';

export interface ConnectionEntry {
  readonly id: Id;
  readonly connection: Connection;
}

/** Those of the package and of the workspace, by name. */
export function useConnections(): ConnectionEntry[] {
  const own = useDesigner(({ history }) => history.present.connections);
  const shared = useDesigner(({ environment }) => environment.workspace.connections);
  return Object.entries({ ...shared, ...own })
    .map(([id, connection]) => ({ id, connection }))
    .sort((a, b) => a.connection.name.localeCompare(b.connection.name));
}

/** `PostgreSQL · localhost:5432/sales` */
export function summaryOf(connection: Connection): string {
  const kind = connectionKindOf(connection.kind);
  const place = kind?.summarize(parseSettings(kind.settings, connection.settings).values);
  return [kind?.title ?? connection.kind, place].filter(Boolean).join(' · ');
}

/** Puts a connection in its home, and gives it to a component if one is named. False if that was refused. */
export async function saveConnection(connection: Connection, knownId?: Id, componentId?: Id): Promise<boolean> {
  const id = knownId ?? randomIds(connection.name);
  if (connection.shared) {
    const isSaved = await saveWorkspace((workspace) => ({
      ...workspace,
      connections: { ...workspace.connections, [id]: connection },
    }));
    if (!isSaved) return false;
  }
  return Boolean(
    edit((transaction) => {
      if (!connection.shared) transaction.putConnection(connection, id);
      if (componentId) transaction.setConnection(componentId, id);
    }),
  );
}

export function removeConnection({ id, connection }: ConnectionEntry): void {
  if (!connection.shared) edit((transaction) => transaction.removeConnection(id));
  else void saveWorkspace(({ connections: { [id]: _, ...connections }, ...rest }) => ({ ...rest, connections }));
}
