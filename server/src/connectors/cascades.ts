import { formatTableName, type TableName } from '@millrace/shared/metadata';
import { unboundedText } from '@millrace/shared/types';
import type { Row } from '../rows/row-stream.ts';
import { UserError } from '../user-error.ts';
import type { BatchParameter } from './connector.ts';
import type { Driver } from './driver.ts';

/** A plain foreign key stops a table from being emptied. One that cascades would take another table's data with it. */
export async function refuseCascades(driver: Driver, table: TableName): Promise<void> {
  const { quote, actingKeysSql } = driver;
  const select = async (sql: string, parameters: BatchParameter[] = []): Promise<readonly Row[]> =>
    (await driver.runBatch({ sql, parameters, mostRows: Infinity })).result?.rows ?? [];
  const target: BatchParameter = { type: unboundedText, value: quote.table(table), direction: 'input' };
  for (const [schema, name, column] of await select(actingKeysSql, [target])) {
    const child = { schema: schema ?? undefined, name: name as string };
    const referring = `SELECT 1 FROM ${quote.table(child)} WHERE ${quote.name(column as string)} IS NOT NULL`;
    const found = await select(`SELECT 1 WHERE EXISTS (${referring})`);
    if (found.length === 0) continue;
    throw new UserError(
      `Replacing ${formatTableName(table)} would delete or change rows of ${formatTableName(child)}, through the ON DELETE action of its foreign key ${column}. Upsert instead, or empty that table first.`,
    );
  }
}
