import { sqlite } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';

/** SQLite works on the process's own thread, so no timer there can end a statement. */
export const blockingLimitOf = ({
  connection,
  timeout,
}: {
  connection: Connection;
  timeout?: number;
}): number | undefined => (connection.kind === sqlite.kind && timeout) || undefined;
