import { setTimeout } from 'node:timers/promises';
import type { Client } from 'pg';
import type { Receipt } from '../coordination.ts';

/** A server that has just lost its client needs a moment to finish the transaction, one way or the other. */
const polling = { times: 20, milliseconds: 100 };

export const serverStart = 'extract(epoch FROM pg_postmaster_start_time())::text';

/** After a restart or a failover, the number may belong to another transaction. */
const statusSql = `SELECT txid_status($1) AS status WHERE ${serverStart} = $2`;

export async function receiptFor(client: Client, reconnect: () => Promise<Client>): Promise<Receipt> {
  const { rows } = await client.query<{ id: string | null; started: string }>(
    `SELECT txid_current_if_assigned()::text AS id, ${serverStart} AS started`,
  );
  const [{ id, started } = {}] = rows;
  return async () => {
    // A transaction that has written nothing has no number, and nothing to lose.
    if (id === null) return 'committed';
    const asker = await reconnect();
    try {
      for (let asked = 0; asked < polling.times; asked++) {
        const answer = await asker.query<{ status: 'committed' | 'aborted' | 'in progress' }>(statusSql, [id, started]);
        const status = answer.rows[0]?.status;
        if (status !== 'in progress') return status;
        await setTimeout(polling.milliseconds);
      }
      return undefined;
    } finally {
      void asker.end();
    }
  };
}
