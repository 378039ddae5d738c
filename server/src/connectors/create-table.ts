import type { TableName } from '@millrace/shared/metadata';
import type { DataType } from '@millrace/shared/types';
import type { NewColumn } from './driver.ts';
import type { Quoting } from './sql.ts';

/** A column type for DDL, with a remark where the choice would surprise. */
export type ProposedType = string | { readonly sql: string; readonly remark: string };

export function createTableSql(
  table: TableName,
  columns: readonly NewColumn[],
  quote: Quoting,
  propose: (type: DataType) => ProposedType,
): string {
  const key = columns.flatMap(({ name, primaryKey }) => (primaryKey ? [quote.name(name)] : [])).join(', ');
  const lines = columns.map(({ name, type }, index) => {
    const proposed = propose(type);
    const [sql, remark] = typeof proposed === 'string' ? [proposed, ''] : [proposed.sql, ` -- ${proposed.remark}`];
    return `  ${quote.name(name)} ${sql}${key || index < columns.length - 1 ? ',' : ''}${remark}\n`;
  });
  return `CREATE TABLE ${quote.table(table)} (\n${lines.join('')}${key && `  PRIMARY KEY (${key})\n`});\n`;
}
