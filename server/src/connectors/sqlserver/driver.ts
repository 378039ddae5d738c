import { sqlserver } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import { RequestError } from 'tedious';
import type { Access } from '../../access.ts';
import { rowStreamFromBatches } from '../../rows/row-stream.ts';
import type { OpenOptions } from '../connector.ts';
import type { Driver } from '../driver.ts';
import { connectionLost } from '../network.ts';
import { settingsOf } from '../settings.ts';
import { runBatch } from './batch.ts';
import { commandOf } from './command.ts';
import { signIn } from './connect.ts';
import { actingKeysSql, describe, listTables } from './describe.ts';
import { explainMessages } from './errors.ts';
import { prepareLoad } from './loader.ts';
import { readBatches } from './reader.ts';
import { depthOf, sharingOn } from './sharing.ts';
import { quote } from './sql-text.ts';
import { checkSyntax } from './syntax.ts';
import { control, Transaction } from './transaction.ts';
import { locking } from './turns.ts';
import { query } from './wire.ts';

export async function connect(connection: Connection, access: Access, { signal }: OpenOptions): Promise<Driver> {
  const { tds, server } = await signIn(connection, access, signal);
  let isLost = false;
  const markLost = (): void => {
    isLost = true;
  };
  tds.on('error', markLost).on('end', markLost);
  const transaction = new Transaction(tds);
  const sharing = sharingOn(tds, transaction, settingsOf(sqlserver, connection).language);

  return {
    control,
    quote,
    locking,
    sharing,
    actingKeysSql,
    listTables: () => listTables(tds),
    describe: (subject) => describe(tds, subject),
    read: (request) =>
      rowStreamFromBatches(() => {
        if ('sql' in request.subject) sharing.notice(request.subject.sql);
        transaction.noteRead();
        return readBatches(tds, request);
      }),
    prepareLoad: (load) => prepareLoad(tds, transaction, load),
    async prepareCommand(sql, markers) {
      sharing.notice(sql);
      const command = commandOf(tds, sql, markers);
      return (row) => transaction.write(command, [row]);
    },
    execute: (sql) => transaction.execute(sql),
    runBatch(request) {
      sharing.notice(request.sql);
      return transaction.repeat(() => () => runBatch(tds, request));
    },
    checkSyntax: (request) => checkSyntax(tds, request),
    isInTransaction: async () => (await depthOf(tds)) > 0,
    async receipt() {
      // SQL Server cannot say later how a transaction ended. But if it is already gone, no COMMIT is sent.
      await query(tds, 'SELECT 1 AS alive');
      return async () => undefined;
    },
    explain(error) {
      const errors: unknown[] = error instanceof AggregateError ? error.errors : [error];
      if (isLost || tds.closed) return connectionLost(server, errors[0]);
      return errors.every((each) => each instanceof RequestError) ? explainMessages(errors) : error;
    },
    cancel: async () => void tds.cancel(),
    close: async () => tds.close(),
  };
}
