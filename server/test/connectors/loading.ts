import { expect, test } from 'vitest';
import { rowStreamOf } from '../../src/rows/row-stream.ts';

export const numbered = (count) => Array.from({ length: count }, (_, index) => [String(index + 1), `row ${index + 1}`]);

const integrityViolation = -1071607683;

export function loading(database) {
  const { identity, text } = database.sql;
  const keyed = () => database.table(`id int PRIMARY KEY, name ${text}(20) NOT NULL`);

  test('append keeps the rows that were there, and replace does not', async () => {
    const table = await keyed();
    await database.load(table, [['1', 'a']]);
    await database.load(table, [['2', 'b']]);
    expect(await database.rows(table)).toEqual([
      ['1', 'a'],
      ['2', 'b'],
    ]);
    await database.load(table, [['2', 'c']], { mode: 'replace' });
    expect(await database.rows(table)).toEqual([['2', 'c']]);
    await database.load(table, [], { mode: 'replace' });
    expect(await database.rows(table)).toEqual([]);
  });

  test('an upsert updates by the primary key and inserts the rest, and the last row of a key wins', async () => {
    const table = await keyed();
    await database.load(table, [
      ['1', 'a'],
      ['2', 'b'],
    ]);
    const rows = [
      ['2', 'B'],
      ['3', 'first'],
      ['3', 'last'],
      [null, 'no key'],
      ['1', null],
    ];
    const rejections = await database.load(table, rows, { mode: 'upsert' });
    expect(rejections).toMatchObject([
      { row: 3, column: 'id' },
      { row: 4, code: integrityViolation },
    ]);
    expect(await database.rows(table)).toEqual([
      ['1', 'a'],
      ['2', 'B'],
      ['3', 'last'],
    ]);
  });

  test('an upsert takes any key, with no index on it, and leaves unmapped columns alone', async () => {
    const table = await database.table(`id ${identity}, code ${text}(5), day date, qty int, note int DEFAULT 7`);
    const options = { mode: 'upsert', key: ['code', 'day'], only: ['code', 'day', 'qty'] };
    await database.load(
      table,
      [
        ['a', '2024-01-01', '1'],
        ['a', '2024-01-02', '2'],
      ],
      options,
    );
    await database.execute(`UPDATE ${table.sql} SET note = 8`);
    await database.load(
      table,
      [
        ['a', '2024-01-02', '20'],
        ['b', '2024-01-02', '30'],
      ],
      options,
    );
    expect(await database.rows(table)).toEqual([
      ['1', 'a', '2024-01-01', '1', '8'],
      ['2', 'a', '2024-01-02', '20', '8'],
      ['3', 'b', '2024-01-02', '30', '7'],
    ]);
  });

  test('an upsert with nothing to match on says so', async () => {
    const table = await database.table('a int, b int');
    await expect(database.load(table, [], { mode: 'upsert' })).rejects.toThrow('has no primary key');
    await expect(database.load(table, [], { mode: 'upsert', key: ['a'], only: ['b'] })).rejects.toThrow(
      'is not mapped',
    );
  });

  test('identity values are kept, or else generated, and later ones do not collide', async () => {
    const table = await database.table(`id ${identity}, name ${text}(20)`);
    await database.load(table, [['50', 'kept']]);
    await database.load(
      table,
      [
        ['50', 'updated'],
        ['60', 'inserted'],
      ],
      { mode: 'upsert' },
    );
    await database.load(table, [['7', 'generated']], { keepIdentity: false });
    expect(await database.rows(table)).toEqual([
      ['50', 'updated'],
      ['60', 'inserted'],
      ['61', 'generated'],
    ]);
  });

  test('NULL stays NULL, unless Keep nulls is off and the column has a default', async () => {
    const table = await database.table(`id int, name ${text}(20) DEFAULT 'unknown', qty int`);
    await database.load(table, [['1', null, null]]);
    await database.load(
      table,
      [
        ['2', null, null],
        ['3', '', '4'],
      ],
      { keepNulls: false },
    );
    expect(await database.rows(table)).toEqual([
      ['1', null, null],
      ['2', 'unknown', null],
      ['3', '', '4'],
    ]);
  });

  test.skipIf(database.kind === 'postgres')('checks can be skipped for one load', async (context) => {
    database.gap(context, 'no ALTER TABLE NOCHECK');
    const table = await database.table('qty int CHECK (qty > 0)');
    expect(await database.load(table, [['-1']], { checkConstraints: false })).toEqual([]);
    expect(await database.load(table, [['-2']])).toHaveLength(1);
    expect(await database.rows(table)).toEqual([['-1']]);
  });

  test('rejected rows are reported in order, with their reasons, and cost no good row', async () => {
    const parent = await keyed();
    await database.load(parent, [['1', 'a']]);
    const table = await database.table(
      `id int PRIMARY KEY, qty int NOT NULL CHECK (qty > 0), parent int REFERENCES ${parent.sql} (id)`,
    );
    const rows = [
      ['1', '1', '1'],
      ['2', '-1', '1'],
      ['1', '1', '1'],
      ['3', '1', '1'],
      ['4', null, '1'],
      ['5', '1', '9'],
    ];
    expect(await database.load(table, rows)).toMatchObject([
      { row: 1, code: integrityViolation, reason: expect.stringMatching(/check/i) },
      { row: 2, code: integrityViolation, reason: expect.stringMatching(/unique|duplicate/i) },
      { row: 4, code: integrityViolation, column: 'qty' },
      { row: 5, code: integrityViolation, reason: expect.stringMatching(/foreign key/i) },
    ]);
    expect((await database.rows(table)).map(([id]) => id)).toEqual(['1', '3']);
  });

  test('a load that stops reports the first bad row, and leaves the table as it was', async () => {
    const table = await keyed();
    await database.load(table, [['9', 'old']]);
    const rows = [
      ['1', 'a'],
      ['2', null],
      ['3', null],
    ];
    expect(await database.load(table, rows, { mode: 'replace', onRejection: 'stop' })).toMatchObject([{ row: 1 }]);
    expect(await database.rows(table)).toEqual([['9', 'old']]);
  });

  test('a commit size keeps the whole batches that came before a failure', async () => {
    const table = await keyed();
    await database.load(table, [...numbered(7), ['1', 'twice']], {
      commitSize: 3,
      onRejection: 'stop',
      tableLock: true,
    });
    expect(await database.rows(table)).toEqual(numbered(6));
  });

  test('a statement runs once for each row, in order, and a rejected row costs no other', async () => {
    const table = await database.table('id int PRIMARY KEY, total int CHECK (total < 1000)');
    await database.load(table, [['1', '0']]);
    const [id, total] = await database.columns(table);
    const rejections = await database.use(async (session) => {
      await session.begin();
      const sql = `UPDATE ${table.sql} SET total = total * 10 + ? WHERE id = ?`;
      const rows = rowStreamOf([
        ['1', '1'],
        ['5000', '1'],
        ['2', '1'],
        ['3', '1'],
      ]);
      const rejections = await session.runForEachRow({ sql, columns: [total, id], rows, onRejection: 'continue' });
      await session.commit();
      return rejections;
    });
    expect(rejections).toMatchObject([{ row: 1, code: integrityViolation }]);
    expect(await database.rows(table)).toEqual([['1', '123']]);
  });
}
