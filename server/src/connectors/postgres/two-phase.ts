import type { Ask, TwoPhase } from '../coordination.ts';
import type { Fate } from '../sharing.ts';
import { serverStart } from './receipt.ts';

const fates: Readonly<Record<string, Fate>> = { committed: 'committed', aborted: 'rolledBack', 'in progress': 'open' };

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const askOne = async (ask: Ask, sql: string, ...values: string[]): Promise<string | undefined> =>
  (await ask(sql, ...values))[0]?.[0] ?? undefined;

export const twoPhase: Omit<TwoPhase, 'expect'> = {
  isOffered: async (ask) => Number(await askOne(ask, `SELECT current_setting('max_prepared_transactions')`)) > 0,
  // After a restart, the number may belong to another transaction.
  reference: async (ask) => String(await askOne(ask, `SELECT ${serverStart} || '/' || txid_current()`)),
  async outcomeOf(ask, reference) {
    const [started = '', id = ''] = reference.split('/');
    if ((await askOne(ask, `SELECT ${serverStart}`)) !== started) return undefined;
    return fates[(await askOne(ask, 'SELECT txid_status(?::bigint)', id)) ?? ''];
  },
  prepareSql: (name) => `PREPARE TRANSACTION ${literal(name)}`,
  finishSql: (name, fate) => `${fate === 'committed' ? 'COMMIT' : 'ROLLBACK'} PREPARED ${literal(name)}`,
  async prepared(ask) {
    const rows = await ask('SELECT gid FROM pg_prepared_xacts WHERE database = current_database() ORDER BY prepared');
    return rows.map(([name]) => String(name));
  },
};
