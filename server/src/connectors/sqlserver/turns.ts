import { createHash } from 'node:crypto';
import type { Ask, Locking } from '../coordination.ts';
import { quote } from './sql-text.ts';

/** The server shows only the first 32 characters of a lock's name. */
const resourceOf = (name: string): string => `millrace ${createHash('sha256').update(name).digest('hex').slice(0, 23)}`;

/** Few logins may see another's session, but any may test a lock. So a stalled holder says so by a second lock. */
const stalledSignOf = (name: string): string => resourceOf(`stalled ${name}`);

/** The session owns the locks, so that they need no open transaction. */
async function tryTake(ask: Ask, resource: string): Promise<boolean> {
  const sql = `DECLARE @result int;
    EXEC @result = sp_getapplock @Resource = ?, @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = 0;
    SELECT @result`;
  return Number((await ask(sql, resource))[0]?.[0]) >= 0;
}

const isFree = async (ask: Ask, resource: string): Promise<boolean> =>
  (await ask(`SELECT APPLOCK_TEST('public', ?, 'Exclusive', 'Session')`, resource))[0]?.[0] === '1';

async function releaseAll(ask: Ask, resources: readonly string[]): Promise<void> {
  const sql = `IF APPLOCK_MODE('public', ?, 'Session') <> 'NoLock' EXEC sp_releaseapplock @Resource = ?, @LockOwner = 'Session'`;
  for (const resource of resources) await ask(sql, resource, resource);
}

/** It takes VIEW SERVER STATE. */
async function nameOfHolder(ask: Ask, resource: string): Promise<string | undefined> {
  const sql = `SELECT CONCAT('a run of ', login_name, ' on ', host_name, ' (session ', session_id, ')')
    FROM sys.dm_tran_locks JOIN sys.dm_exec_sessions ON session_id = request_session_id
    WHERE resource_type = 'APPLICATION' AND resource_database_id = DB_ID() AND CHARINDEX(?, resource_description) > 0`;
  return (await ask(sql, resource).catch(() => []))[0]?.[0] ?? undefined;
}

/** Servers number their sessions alike. */
const idSql = (spid: string): string =>
  `CONCAT(${spid}, ' ', @@SERVERNAME, ' ', (SELECT create_date FROM sys.databases WHERE name = 'tempdb'))`;

export const locking: Locking = {
  async identify(ask) {
    // Containers often share a server name, but not the moment at which a database was made.
    const [[server, name, made, login] = []] = await ask(`SELECT @@SERVERNAME, DB_NAME(),
      (SELECT MAX(create_date) FROM sys.databases WHERE name IN ('tempdb', DB_NAME())), SUSER_SNAME()`);
    return { database: `sqlserver ${server} ${name} ${made}`, login: String(login) };
  },

  async namesOf(ask, table) {
    const found = await ask('SELECT COALESCE(OBJECT_SCHEMA_NAME(OBJECT_ID(?)), SCHEMA_NAME())', quote.table(table));
    return [`${table.schema || found[0]?.[0]}.${table.name}`.toLowerCase()];
  },

  async take(ask, names) {
    for (const [index, lock] of names.entries()) {
      if (await tryTake(ask, resourceOf(lock))) continue;
      await releaseAll(ask, names.slice(0, index).map(resourceOf));
      const isStalled = !(await isFree(ask, stalledSignOf(lock)));
      return { lock, isStalled, name: await nameOfHolder(ask, resourceOf(lock)) };
    }
    return undefined;
  },

  async announce(ask, names, { isStalled }) {
    const signs = names.map(stalledSignOf);
    if (!isStalled) return releaseAll(ask, signs);
    for (const sign of signs) await tryTake(ask, sign);
  },

  release: (ask, names) => releaseAll(ask, names.map(resourceOf)),
  limitWaits: async (ask, seconds) => void (await ask(`SET LOCK_TIMEOUT ${seconds * 1000}`)),

  async whoAmI(ask) {
    const [[id, sees] = []] = await ask(
      `SELECT ${idSql('@@SPID')}, HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE')`,
    );
    return { id: String(id), seesBlockers: sees === '1' };
  },

  async blockersOf(ask, id) {
    const sql = `SELECT ${idSql('blocked')} FROM sys.sysprocesses WHERE spid = ${Number.parseInt(id, 10)} AND blocked <> 0`;
    return (await ask(sql)).map(([blocker]) => String(blocker));
  },
};
