import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import { openSession, parseConnectionString, proposeTable, withSession } from '../../src/connectors/index.ts';
import { rowStreamOf } from '../../src/rows/row-stream.ts';
import { hasPostgres, startPostgres } from '../databases.ts';

export async function collect(stream) {
  const rows = [];
  for await (const batch of stream.batches()) for (const row of batch) rows.push(row);
  return rows;
}

export const queryOf = (sql, parameters = []) => ({
  kind: 'query',
  sql,
  parameterTypes: parameters.map(({ type }) => type),
});

export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** A database under test, reached only through its connector. */
class Target {
  connection;
  secret;
  /** True where the TDS server is Babelfish, which cannot pass everything that SQL Server documents. */
  isBabelfish = false;
  folder = '';
  #session;
  access = { resolvePath: (_, path) => resolve(this.folder, path), secretOf: () => this.secret };

  constructor(kind, spellings) {
    this.kind = kind;
    /** The little that the suite's own SQL needs to know. */
    this.sql = spellings;
  }

  /** Works in a session of its own, which then closes. */
  use = (work) => withSession(this.connection, this.access, work);

  /** Works in the session that set-up and checks share, since a new one is slow on some servers. */
  async #reuse(work) {
    this.#session ??= await openSession(this.connection, this.access);
    return work(this.#session).catch(async (error) => {
      await this.disconnect();
      throw error;
    });
  }

  async disconnect() {
    await this.#session?.close();
    this.#session = undefined;
  }

  execute = (sql) => this.#reuse((session) => session.execute(sql));

  /** A session that closes with the test. */
  async open(connection = this.connection) {
    const session = await openSession(connection, this.access);
    onTestFinished(() => session.close());
    return session;
  }

  /** Creates a table that goes with the test, from column definitions or as proposed for `{ name: type }`. */
  async table(columns, stem = 'Millrace') {
    const table = { name: `t${randomBytes(3).toString('hex')}${stem}` };
    const listed = Object.entries(columns).map(([name, type]) => ({ name, type }));
    await this.execute(
      typeof columns === 'string'
        ? `CREATE TABLE ${quoted(table.name)} (${columns})`
        : proposeTable(this.kind, table, listed),
    );
    onTestFinished(() => this.execute(`DROP TABLE IF EXISTS ${quoted(table.name)}`));
    return { table, kind: 'table', sql: quoted(table.name) };
  }

  columns = async (subject) => (await this.#reuse((session) => session.describe(subject))).columns;

  async read(subject, { parameters = [], ...request } = {}) {
    const columns = await this.columns(subject);
    return this.#reuse((session) => collect(session.read({ subject, parameters, columns, ...request })));
  }

  /** A table's rows, by their first column. */
  rows = (subject) => this.read(queryOf(`SELECT * FROM ${subject.sql} ORDER BY 1`));

  /** Loads and commits, unless a row stopped it. `only` names the columns that the rows are for. */
  load = (subject, rows, { only = undefined, onRejection = 'continue', ...options } = {}) =>
    this.#reuse(async (session) => {
      const all = (await session.describe(subject)).columns;
      const columns = only?.map((name) => all.find((column) => column.name === name)) ?? all;
      await session.begin();
      const stream = Array.isArray(rows) ? rowStreamOf(rows) : rows;
      const rejections = await session.load({ table: subject.table, columns, rows: stream, options, onRejection });
      if (onRejection === 'continue' || rejections.length === 0) await session.commit();
      else await this.disconnect();
      return rejections;
    });

  slowQuery = (seconds) => this.sql.slowQuery(seconds, this);

  /** Skips the rest of a test on Babelfish, and says what that server lacks. */
  gap(context, lack) {
    context.skip(this.isBabelfish, `A gap of Babelfish: ${lack}`);
  }
}

const mssqlString = process.env.MILLRACE_TEST_MSSQL;

const databases = {
  sqlite: {
    spellings: { identity: 'INTEGER PRIMARY KEY', text: 'varchar', computed: (sql) => `int AS (${sql}) STORED` },
    isAvailable: () => true,
    async start(target) {
      target.folder = mkdtempSync(join(tmpdir(), 'millrace-sqlite-'));
      target.connection = { name: 'SQLite', kind: 'sqlite', settings: { path: 'test.db' } };
      await withSession(target.connection, target.access, (session) => session.execute('PRAGMA user_version = 1'), {
        create: true,
      });
      return () => rmSync(target.folder, { recursive: true });
    },
  },
  postgres: {
    spellings: {
      identity: 'int GENERATED ALWAYS AS IDENTITY PRIMARY KEY',
      text: 'varchar',
      computed: (sql) => `int GENERATED ALWAYS AS (${sql}) STORED`,
      slowQuery: (seconds) => `SELECT pg_sleep(${seconds})::text AS slept`,
    },
    isAvailable: hasPostgres,
    async start(target) {
      const server = await startPostgres();
      Object.assign(target, { connection: server.connection, secret: server.password, query: server.query });
      return server.stop;
    },
  },
  sqlserver: {
    spellings: {
      identity: 'int IDENTITY PRIMARY KEY',
      text: 'nvarchar',
      computed: (sql) => `AS (${sql}) PERSISTED`,
      // Babelfish has no WAITFOR, and passes PostgreSQL's function through.
      slowQuery: (seconds, { isBabelfish }) =>
        isBabelfish
          ? `SELECT CAST(pg_sleep(${seconds}) AS text) AS slept`
          : `WAITFOR DELAY '00:00:${seconds}'; SELECT 1 AS slept`,
    },
    isAvailable() {
      if (!mssqlString)
        process.stderr.write('\nSKIPPING the SQL Server tests. Set MILLRACE_TEST_MSSQL to a connection string.\n');
      return Boolean(mssqlString);
    },
    async start(target) {
      const { kind, settings, secret } = parseConnectionString(mssqlString);
      Object.assign(target, { connection: { name: 'SQL Server', kind, settings, secret: 'sqlserver' }, secret });
      const [[version]] = await target.read(queryOf('SELECT CAST(@@VERSION AS nvarchar(100)) AS version'));
      target.isBabelfish = version.includes('Babelfish');
      return () => {};
    },
  },
};

/** Runs one body of tests on each of these databases that is to hand. */
export function onDatabases(kinds, body) {
  for (const kind of kinds) {
    const { spellings, isAvailable, start } = databases[kind];
    describe.skipIf(!isAvailable())(kind, () => {
      const target = new Target(kind, spellings);
      let stop = () => {};
      beforeAll(async () => {
        stop = await start(target);
      });
      afterAll(() => target.disconnect().finally(stop));
      body(target);
    });
  }
}

export const onEveryDatabase = (body) => onDatabases(Object.keys(databases), body);
