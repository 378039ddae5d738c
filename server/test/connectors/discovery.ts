import { dt, unboundedText } from '@millrace/shared/types';
import { expect, onTestFinished, test } from 'vitest';
import { collect, queryOf } from './targets.ts';

export function discovery(database) {
  const { identity, text, computed } = database.sql;

  test('a table is described with its lengths, precisions, nullability, identity and defaults', async () => {
    const orders = await database.table(
      `id ${identity}, name ${text}(40) NOT NULL, price decimal(9,2) DEFAULT 1.5, day date, qty int, twice ${computed('qty * 2')}`,
    );
    const [id, name, price, day, , twice] = await database.columns(orders);
    expect(id).toMatchObject({ name: 'id', identity: true, primaryKey: true, notNull: true });
    expect(name).toEqual({
      name: 'name',
      type: dt('DT_WSTR', 40),
      nativeType: expect.stringContaining('(40)'),
      notNull: true,
    });
    expect(price).toMatchObject({ type: dt('DT_NUMERIC', 9, 2), default: expect.stringContaining('1.5') });
    expect(day).toEqual({ name: 'day', type: dt('DT_DBDATE'), nativeType: 'date' });
    expect(twice).toMatchObject({ computed: true });
  });

  test('tables and views are listed', async () => {
    const { table, sql } = await database.table('a int');
    const view = `${table.name.toLowerCase()}_view`;
    await database.execute(`CREATE VIEW ${view} AS SELECT a FROM ${sql}`);
    onTestFinished(() => database.execute(`DROP VIEW ${view}`));
    const listed = await database.use((session) => session.listTables());
    const ours = listed.filter(({ name }) => [table.name, view].includes(name));
    expect(Object.fromEntries(ours.map(({ name, isView }) => [name, isView]))).toEqual({
      [table.name]: false,
      [view]: true,
    });
    for (const { schema, name } of ours) {
      expect(await database.columns({ kind: 'table', table: { schema, name } })).toMatchObject([{ name: 'a' }]);
    }
  });

  test('a query is described without being run', async () => {
    const { sql } = await database.table(`id bigint, name ${text}(12), price decimal(7,3)`);
    await database.execute(`INSERT INTO ${sql} VALUES (-9223372036854775807, 'a', 1)`);
    const overflowing = queryOf(`SELECT name, price FROM ${sql} WHERE abs(id - 1) > 0 ORDER BY id; -- the end`);
    expect(await database.columns(overflowing)).toMatchObject([
      { type: dt('DT_WSTR', 12) },
      { type: dt('DT_NUMERIC', 7, 3) },
    ]);
    await expect(database.read(overflowing)).rejects.toThrow(/overflow|out of range/i);
  });

  test('a name that a query repeats is made unique, and each column keeps its own values', async (context) => {
    database.gap(context, 'a query that repeats a name cannot be described');
    const query = queryOf('SELECT 1 AS n, 2 AS n');
    expect((await database.columns(query)).map(({ name }) => name)).toEqual(['n', 'n_2']);
    expect(await database.read(query)).toEqual([['1', '2']]);
  });

  test('markers take typed values, but not inside strings or comments', async () => {
    const items = await database.table(`id int, name ${text}(30), price decimal(9,2), day date`);
    const awkward = "'; DROP TABLE x; -- \\ ?";
    await database.load(items, [
      ['1', awkward, '19.99', '2024-03-13'],
      ['2', awkward, '5.25', '2024-03-13'],
    ]);
    const parameters = [
      { type: unboundedText, value: awkward },
      { type: dt('DT_NUMERIC', 9, 2), value: '19.99' },
      { type: dt('DT_DBDATE'), value: '2024-03-13' },
      { type: dt('DT_I4'), value: null },
    ];
    const sql = `SELECT id FROM ${items.sql} /* why? */ WHERE name = ? AND name <> '?' AND price = ? AND day = ? AND ? IS NULL`;
    expect(await database.read(queryOf(sql, parameters), { parameters })).toEqual([['1']]);
  });

  test("a statement's markers are described without running it", async () => {
    const items = await database.table('id int, price decimal(9,2)');
    const markers = await database.columns({
      kind: 'statement',
      sql: `INSERT INTO ${items.sql} (id, price) VALUES (?, ?)`,
    });
    expect(markers.map(({ name }) => name)).toEqual(['Param_0', 'Param_1']);
    expect(await database.rows(items)).toEqual([]);
  });

  test('columns are read by name, in the order asked for', async () => {
    const subject = await database.table('a int, b int, c int');
    await database.load(subject, [['1', '2', '3']]);
    const [a, , c] = await database.columns(subject);
    const rows = await database.use((session) => collect(session.read({ subject, parameters: [], columns: [c, a] })));
    expect(rows).toEqual([['3', '1']]);
  });
}
