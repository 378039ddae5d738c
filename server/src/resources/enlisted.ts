import { connectionKindOf, maskSql } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import type { Session } from '../connectors/index.ts';
import type { LentSession, SpanningTransaction } from '../connectors/lending.ts';
import { UserError } from '../user-error.ts';

/** A session in a transaction that spans tasks, with nothing left in it by which its borrower could end that. */
export function enlisted(session: Session, connection: Connection, spanning: SpanningTransaction): LentSession {
  function refuseEnding(sql: string): void {
    if (!/\b(commit|rollback)\b|^\s*(end|abort)\b/i.test(maskSql(sql, connectionKindOf(connection.kind) ?? {}))) return;
    throw new UserError('The SQL would end the transaction that its task is part of. Take out its COMMIT or ROLLBACK.');
  }
  return {
    ...session,
    isShared: true,
    spanning,
    begin: async () => {},
    commit: async () => {},
    isInTransaction: async () => false,
    runBatch: session.sharing.runNested,
    execute: async (sql) => void (await session.sharing.runNested({ sql, parameters: [], mostRows: 0 })),
    load: (request) => session.load({ ...request, options: { ...request.options, commitSize: 0 } }),
    read(request) {
      if ('sql' in request.subject) refuseEnding(request.subject.sql);
      return session.read(request);
    },
    async runForEachRow(request) {
      refuseEnding(request.sql);
      return session.runForEachRow(request);
    },
  };
}
