import { randomBytes } from 'node:crypto';
import { dt, formatType } from '@millrace/shared/types';
import { expect, onTestFinished, test, vi } from 'vitest';
import { collect, onDatabases, queryOf } from './targets.ts';

onDatabases(['sqlserver'], (database) => {
  async function roundTrip(cases) {
    const table = await database.table(cases.map(([native], index) => `c${index} ${native}`).join());
    expect((await database.columns(table)).map(({ type }) => formatType(type))).toEqual(cases.map(([, type]) => type));
    const row = cases.map(([, , value]) => value);
    expect(await database.load(table, [row])).toEqual([]);
    expect(await database.read(table)).toEqual([row]);
  }

  test("SQL Server's own types are mapped, read and written", () =>
    roundTrip([
      ['smallmoney', 'DT_CY', '-214748.3648'],
      ['datetime', 'DT_DBTIMESTAMP', '2024-03-13 23:59:59.997'],
      ['smalldatetime', 'DT_DBTIMESTAMP', '2079-06-06 23:59:00'],
      ['char(3)', 'DT_STR(3,1252)', 'é  '],
      ['varchar(8000)', 'DT_STR(8000,1252)', 'x'.repeat(8000)],
      ['binary(2)', 'DT_BYTES(2)', '00FF'],
      ['text', 'DT_TEXT(1252)', 'café'],
      ['ntext', 'DT_NTEXT', 'Ω李'],
      ['image', 'DT_IMAGE', 'CAFE'],
      ['xml', 'DT_NTEXT', '<a b="1">李</a>'],
    ]));

  test('a sql_variant is read and written as text', async (context) => {
    const query = queryOf('SELECT CAST(CAST(12345678901234567.89 AS decimal(21,2)) AS sql_variant) AS v');
    expect(await database.read(query)).toEqual([['12345678901234567.89']]);
    database.gap(context, 'text that is stored in a sql_variant is sent without its first three characters');
    await roundTrip([['sql_variant', 'DT_WSTR(4000)', 'anything']]);
  });

  test('CLR types stay binary', async (context) => {
    database.gap(context, 'no spatial types or hierarchyid');
    await roundTrip([
      ['geography', 'DT_IMAGE', 'E6100000010C000000000000F03F0000000000000040'],
      ['hierarchyid', 'DT_BYTES(892)', '58'],
    ]);
  });

  test('a stored procedure is a source, and stays exact', async () => {
    const name = `millrace_${randomBytes(3).toString('hex')}`;
    await database.execute(`CREATE PROCEDURE ${name} @amount decimal(38,10), @price money AS
      SELECT @amount AS Amount, @price AS [Unit price], CAST('2024-03-01 08:00:00.123456 +05:30' AS datetimeoffset(6)) AS At`);
    onTestFinished(() => database.execute(`DROP PROCEDURE ${name}`));
    const parameters = [
      { type: dt('DT_NUMERIC', 38, 10), value: '1234567890123456789012345678.0123456789' },
      { type: dt('DT_CY'), value: '922337203685477.5807' },
    ];
    const results = '((Amount decimal(38, 10) NOT NULL, [Unit price] money, At datetimeoffset(6)))';
    const query = queryOf(`EXEC ${name} ?, ? WITH RESULT SETS ${results}`, parameters);
    expect(await database.columns(query)).toMatchObject([
      { name: 'Amount', type: parameters[0].type },
      { name: 'Unit price', type: parameters[1].type },
      { name: 'At', type: dt('DT_DBTIMESTAMPOFFSET', 6) },
    ]);
    expect(await database.read(query, { parameters })).toEqual([
      [...parameters.map(({ value }) => value), '2024-03-01 08:00:00.123456 +05:30'],
    ]);
  });

  test('a query with a common table expression is described', async (context) => {
    database.gap(context, 'sp_describe_first_result_set gives nothing for one');
    const query = queryOf('WITH c AS (SELECT CAST(1.5 AS decimal(4,1)) AS n) SELECT n FROM c ORDER BY n');
    expect(await database.columns(query)).toMatchObject([{ name: 'n', type: dt('DT_NUMERIC', 4, 1) }]);
  });

  test('a query may take longer than the 15 seconds that the driver would allow', async () => {
    const subject = queryOf(database.slowQuery(16));
    const columns = [{ name: 'slept', type: dt('DT_I4') }];
    expect(await collect((await database.open()).read({ subject, parameters: [], columns }))).toHaveLength(1);
  });

  test("cancel stops the server's query", async (context) => {
    database.gap(context, 'a cancel does not interrupt the server');
    const waiting = queryOf(
      "SELECT session_id FROM sys.dm_exec_requests WHERE wait_type = 'WAITFOR' AND database_id = DB_ID()",
    );
    const session = await database.open();
    const failure = session.execute(database.slowQuery(50)).catch((error) => error);
    await vi.waitFor(async () => expect(await database.read(waiting)).toHaveLength(1), 10_000);
    await session.cancel();
    expect((await failure).message).toContain('cancelled');
    expect(await database.read(waiting)).toEqual([]);
  });

  test('a preview refuses a query that would commit', async () => {
    const read = (await database.open()).read({
      subject: queryOf('COMMIT; SELECT 1 AS n'),
      parameters: [],
      columns: [],
      limit: 1,
    });
    await expect(collect(read)).rejects.toThrow('ends its own transaction');
  });
});
