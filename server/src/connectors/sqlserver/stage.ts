import { familyOf } from '@millrace/shared/types';
import type { Load, LoadColumn } from '../driver.ts';
import { statementsFromStage } from '../stage.ts';
import { castFromText, quote, travelsAsItself } from './sql-text.ts';
import { nativeTypeOf } from './types.ts';

export const stageName = '#millrace_stage';

/** The longest value that a staged column takes. Bytes count as one each. */
export function stagedLength({ type }: LoadColumn): number {
  if (!travelsAsItself(type)) return 64;
  return type.length && type.length <= 4000 ? type.length : Infinity;
}

export function createStageSql({ columns }: Load): string {
  const definitions = columns.map((column, index) => {
    const length = stagedLength(column) === Infinity ? 'max' : stagedLength(column);
    return `c${index} ${familyOf(column.type) === 'binary' ? 'varbinary' : 'nvarchar'}(${length}) NULL`;
  });
  return `CREATE TABLE ${stageName} (n int NOT NULL, ${definitions.join(', ')})`;
}

/** `collations` is by column name. A text key is compared as its own column is, and not as tempdb would. */
export function moveStatements(load: Load, collations: ReadonlyMap<string, string>): string[] {
  function convert(staged: string, { name, type, isKey }: LoadColumn): string {
    const collation = isKey && familyOf(type) === 'text' && collations.get(name);
    if (travelsAsItself(type)) return collation ? `${staged} COLLATE ${collation}` : staged;
    // As datetime itself, or a key would not equal the rounded value that was stored for it.
    return castFromText(staged, type.kind === 'DT_DBTIMESTAMP' ? 'datetime' : nativeTypeOf(type));
  }
  return statementsFromStage(load, {
    name: stageName,
    quote,
    convert,
    tableHint: load.tableLock ? ' WITH (TABLOCKX)' : '',
  });
}
