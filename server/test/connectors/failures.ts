import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { unboundedText } from '@millrace/shared/types';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openSession } from '../../src/connectors/index.ts';
import { rowStreamFromBatches } from '../../src/rows/row-stream.ts';
import { ConnectionError, UserError } from '../../src/user-error.ts';
import { freePort } from '../databases.ts';
import { numbered } from './loading.ts';
import { collect, queryOf } from './targets.ts';

const failureOf = (work) =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  );

const withSettings = (connection, settings) => ({ ...connection, settings: { ...connection.settings, ...settings } });

/** A connection to the database by way of a loopback relay, which the test can cut. */
async function relayTo({ connection }, defaultPort = 1433) {
  const sockets = [];
  const relay = createServer((near) => {
    const far = connect(connection.settings.port ?? defaultPort, connection.settings.host);
    for (const socket of [near, far]) sockets.push(socket.setNoDelay().on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const cut = () => sockets.map((socket) => socket.destroy());
  onTestFinished(() => {
    cut();
    relay.close();
  });
  return { connection: withSettings(connection, { host: '127.0.0.1', port: relay.address().port }), cut };
}

export function failures(database) {
  const { text } = database.sql;
  const filled = async (count) => {
    const table = await database.table(`id int, name ${text}(20)`);
    await database.load(table, numbered(count));
    return table;
  };
  /** Nine million rows, which no test waits for. */
  const endless = async () => {
    const { sql } = await filled(3000);
    const subject = queryOf(`SELECT a.id, b.name FROM ${sql} a CROSS JOIN ${sql} b`);
    return { subject, parameters: [], columns: await database.columns(subject) };
  };

  test('invalid SQL is blamed on the SQL, and the session stays usable', async () => {
    const session = await database.open();
    const error = await failureOf(session.describe(queryOf('SELECT * FROM no_such_table')));
    expect(error).toBeInstanceOf(UserError);
    expect(error).not.toBeInstanceOf(ConnectionError);
    expect(error.message).toContain('no_such_table');
    await expect(session.describe(queryOf('SELEC 1 FRM'))).rejects.toThrow(UserError);
    expect((await session.describe(queryOf('SELECT 1 AS one'))).columns).toHaveLength(1);
  });

  test('a dropped table or column is named', async () => {
    const table = await filled(1);
    const columns = await database.columns(table);
    const read = () => database.use((session) => collect(session.read({ subject: table, parameters: [], columns })));
    await database.execute(`ALTER TABLE ${table.sql} DROP COLUMN name`);
    await expect(read()).rejects.toThrow('has no column name any more');
    await database.execute(`DROP TABLE ${table.sql}`);
    await expect(read()).rejects.toThrow(`The table ${table.table.name} does not exist`);
    await expect(database.load(table, [])).rejects.toThrow(`The table ${table.table.name} does not exist`);
  });

  test('a limited read gives its first rows, and leaves the database free to be written', async () => {
    const table = await filled(500);
    const session = await database.open();
    const columns = await database.columns(table);
    for (const subject of [table, queryOf(`SELECT * FROM ${table.sql} ORDER BY id`)]) {
      expect(await collect(session.read({ subject, parameters: [], columns, limit: 3 }))).toEqual(numbered(3));
    }
    await database.load(table, [], { mode: 'replace' });
    expect(await database.rows(table)).toEqual([]);
  });

  test('a limited read leaves no side effect', async () => {
    const table = await filled(3);
    const [id] = await database.columns(table);
    const isTsql = database.kind === 'sqlserver';
    const subject = queryOf(`DELETE FROM ${table.sql} ${isTsql ? 'OUTPUT deleted.id' : 'RETURNING id'}`);
    const session = await database.open();
    const preview = collect(session.read({ subject, parameters: [], columns: [id], limit: 10 }));
    if (isTsql) expect(await preview).toHaveLength(3);
    else await expect(preview).rejects.toThrow(/read-?only/);
    await session.begin();
    await session.commit();
    expect(await database.rows(table)).toEqual(numbered(3));
  });

  test('a read can be left or cancelled half way', async () => {
    const request = await endless();
    await database.use(async (session) => {
      for await (const rows of session.read(request).batches()) if (rows.length > 0) break;
    });
    const session = await database.open();
    const reading = async () => {
      for await (const _ of session.read(request).batches()) await session.cancel();
    };
    await expect(reading()).rejects.toThrow('cancelled');
  });

  test('a cancelled load leaves nothing behind', async () => {
    const table = await filled(1);
    const columns = await database.columns(table);
    await database.use(async (session) => {
      const rows = rowStreamFromBatches(async function* () {
        yield numbered(25_000);
        await session.cancel();
        yield numbered(25_000);
      });
      await session.begin();
      const load = session.load({
        table: table.table,
        columns,
        rows,
        options: { mode: 'replace' },
        onRejection: 'continue',
      });
      await expect(load).rejects.toThrow('cancelled');
    });
    expect(await database.rows(table)).toEqual(numbered(1));
  });

  describe.skipIf(database.kind === 'sqlite')('over the network', () => {
    test('a wrong password is named as the cause, and not repeated', async () => {
      const error = await failureOf(openSession(database.connection, { secretOf: () => 'not-the-secret' }));
      expect(error).toBeInstanceOf(ConnectionError);
      expect(error.message).toContain('Check the user, the password');
      expect(error.message).not.toContain('not-the-secret');
    });

    test('a dead host is named', async () => {
      const port = await freePort();
      const error = await failureOf(database.open(withSettings(database.connection, { host: '127.0.0.1', port })));
      expect(error).toBeInstanceOf(ConnectionError);
      expect(error.message).toMatch(new RegExp(`127.0.0.1.${port}.*Nothing is listening`));
    });

    test('a command timeout ends a slow query', async () => {
      const session = await database.open();
      const columns = [{ name: 'slept', type: unboundedText }];
      const read = session.read({ subject: queryOf(database.slowQuery(10)), parameters: [], columns, timeout: 0.2 });
      await expect(collect(read)).rejects.toThrow('did not answer within 0.2 s');
    });

    test('a connection that drops during a read says so', async () => {
      const request = await endless();
      const { connection, cut } = await relayTo(database);
      const session = await database.open(connection);
      const reading = async () => {
        for await (const _ of session.read(request).batches()) cut();
      };
      await expect(reading()).rejects.toThrow(/The connection to .* was lost/);
    });

    test('a connection that drops during a load says so, and leaves the table as it was', async () => {
      const table = await filled(1);
      const columns = await database.columns(table);
      const { connection, cut } = await relayTo(database);
      const session = await database.open(connection);
      const rows = rowStreamFromBatches(async function* () {
        yield numbered(25_000);
        cut();
        for (let batch = 0; batch < 20; batch++) yield numbered(25_000);
      });
      await session.begin();
      const load = session.load({
        table: table.table,
        columns,
        rows,
        options: { mode: 'replace' },
        onRejection: 'continue',
      });
      await expect(load).rejects.toThrow(/The connection to .* was lost/);
      await expect(session.commit()).rejects.toThrow(ConnectionError);
      expect(await database.rows(table)).toEqual(numbered(1));
    });
  });
}
