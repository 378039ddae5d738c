import { createHash } from 'node:crypto';
import { type Ask, type Holder, holderIn, type Locking, noteOf } from '../coordination.ts';
import { doubleQuoted as quote } from '../sql.ts';
import { serverStart } from './receipt.ts';

const keyOf = (name: string): string =>
  String(createHash('sha256').update(`millrace ${name}`).digest().readBigInt64BE());

/** A view stands for the tables under it, and a partition for its whole table. */
const namesSql = `WITH RECURSIVE reached (id) AS (
    SELECT to_regclass(?)::oid
    UNION SELECT refobjid FROM reached JOIN pg_rewrite ON ev_class = id
      JOIN pg_depend ON (classid, objid, refclassid) = ('pg_rewrite'::regclass, pg_rewrite.oid, 'pg_class'::regclass))
  SELECT DISTINCT nspname || '.' || relname FROM reached
    JOIN pg_class ON pg_class.oid = coalesce(pg_partition_root(id), id)
    JOIN pg_namespace ON pg_namespace.oid = relnamespace`;

/**
 * The locks belong to a transaction, since behind a pooler nothing else stays with one client. It keeps no snapshot,
 * so it holds up no vacuum, and it is exempt from the limits on idle and long transactions.
 */
const beginSql = `BEGIN READ ONLY; SET LOCAL transaction_isolation = 'read committed';
  SELECT set_config(name, '0', true) FROM pg_settings
  WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout')`;

const holderSql = `SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
  WHERE locktype = 'advisory' AND granted AND datname = current_database()
    AND ((classid::bigint << 32) | objid::bigint) = ?::bigint`;

/** A query leaves a share lock on its tables. Under Serializable so does an UPDATE or DELETE, perhaps only on an index. */
const snapshotReadsSql = `WITH locks AS (SELECT * FROM pg_locks)
  SELECT DISTINCT object_names[1], object_names[2]
  FROM locks LEFT JOIN pg_index ON indexrelid = relation,
    pg_identify_object_as_address('pg_class'::regclass, coalesce(indrelid, relation), 0)
  WHERE current_setting('transaction_isolation') IN ('repeatable read', 'serializable')
    AND virtualtransaction IN (SELECT virtualtransaction FROM locks WHERE pid = pg_backend_pid() AND locktype = 'virtualxid')
    AND mode IN ('AccessShareLock', 'SIReadLock') AND pg_table_is_visible(relation) IS NOT NULL`;

/** The note is the session's application name, which every user can see. It has room for 63 characters of ASCII. */
async function leaveNote(ask: Ask, { name, isStalled }: Required<Holder>): Promise<void> {
  const fitting = name.replace(/[^ -~]/g, '?').slice(0, 53);
  await ask(`SELECT set_config('application_name', ?, true)`, noteOf({ name: fitting, isStalled }));
}

export const locking: Locking = {
  async identify(ask) {
    const [[database, login] = []] = await ask(`SELECT
      concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), current_setting('port'), current_database()),
      concat_ws(' ', current_user, current_setting('search_path'))`);
    return { database: `postgres ${database}`, login: String(login) };
  },

  async namesOf(ask, table) {
    const found = await ask(namesSql, quote.table(table));
    if (found.length > 0) return found.map(([name]) => String(name));
    return [`${table.schema || (await ask('SELECT current_schema()'))[0]?.[0]}.${table.name}`];
  },

  async take(ask, names, name) {
    await ask(beginSql);
    await leaveNote(ask, { name, isStalled: false });
    for (const lock of names) {
      if ((await ask('SELECT pg_try_advisory_xact_lock(?::bigint)', keyOf(lock)))[0]?.[0] === 'true') continue;
      await ask('ROLLBACK');
      return { lock, ...holderIn((await ask(holderSql, keyOf(lock)))[0]?.[0]) };
    }
    return undefined;
  },

  announce: (ask, _, holder) => leaveNote(ask, holder),
  release: async (ask) => void (await ask('ROLLBACK')),
  limitWaits: async (ask, seconds) => void (await ask(`SET LOCAL lock_timeout = '${seconds}s'`)),

  async whoAmI(ask) {
    return { id: String((await ask(`SELECT pg_backend_pid() || ' ' || ${serverStart}`))[0]?.[0]), seesBlockers: true };
  },

  async blockersOf(ask, id) {
    const sql = `SELECT pid || ' ' || ${serverStart} FROM unnest(pg_blocking_pids(${Number.parseInt(id, 10)})) AS pid`;
    return (await ask(sql)).map(([blocker]) => String(blocker));
  },

  readFromSnapshot: async (ask) =>
    (await ask(snapshotReadsSql)).map(([schema, name]) => ({ schema: String(schema), name: String(name) })),
};
