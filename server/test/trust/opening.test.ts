import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { described } from '../../../shared/test/flow.ts';
import { validatePackage } from '../../src/metadata/index.ts';
import { accessFor } from '../../src/workspace/index.ts';
import { onEveryDatabase } from '../connectors/targets.ts';
import { RunnablePackage } from '../tasks/package.ts';

onEveryDatabase((target) => {
  test("validating a package against its database runs none of the package's SQL", async () => {
    const table = await target.table('id int');
    const insert = `INSERT INTO ${table.sql} VALUES (1)`;
    const statements = [
      insert,
      `${insert} RETURNING id`,
      `SELECT 1 AS id; ${insert}`,
      `WITH one AS (SELECT 1) ${insert} RETURNING id`,
      `WITH added AS (${insert} RETURNING id) SELECT id FROM added`,
      `EXPLAIN ANALYZE ${insert}`,
    ];
    const pack = new RunnablePackage();
    const connection = pack.connect(target);
    pack.task('executeSql', 'Insert', { connection, sql: insert });
    pack.task('dataFlow', 'Flow');
    for (const sql of statements) {
      const source = pack.add('databaseSource', { connection, accessMode: 'sql', sql });
      source.reinitializeMetadata(described({ id: dt('DT_I4') }));
      pack.after(source, 'sqlCommand', { connection, sql });
    }
    const analysis = await validatePackage(pack.document, pack.edit.environment, accessFor(pack.scope()));
    const asked = [...analysis.components.values()].map(({ question }) => question?.subject.sql);
    expect(asked.sort()).toEqual([...statements, ...statements].sort());
    expect(analysis.diagnostics.filter(({ message }) => /connect|password/i.test(message))).toEqual([]);
    expect(await target.rows(table)).toEqual([]);
  });
});
