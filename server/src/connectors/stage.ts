import type { Load, LoadColumn } from './driver.ts';
import type { Quoting } from './sql.ts';

/** Whether rows can go straight into the table, with no statement to work on them first. */
export const isPlainInsert = ({ columns }: Load): boolean =>
  columns.every(({ isKey, whenNull }) => !isKey && whenNull === undefined);

/** A temporary table with the columns `c0`, `c1`…, one for each of a load's columns, and the row number `n`. */
interface Stage {
  readonly name: string;
  readonly quote: Quoting;
  /** Turns a staged column into a value for the table's column. */
  readonly convert?: (staged: string, column: LoadColumn) => string;
  /** Stands after the table's name where it is written to. */
  readonly tableHint?: string;
  /** Stands after an INSERT's column list. */
  readonly insertClause?: string;
}

/** Moves staged rows into the table as a set. Of several rows with one key the last wins, as if each came in turn. */
export function statementsFromStage({ table, columns }: Load, stage: Stage): string[] {
  const { quote, convert = (staged) => staged, tableHint = '', insertClause = '' } = stage;
  const target = quote.table(table);
  const fields = columns.map((column, index) => {
    const converted = convert(`c${index}`, column);
    const value = column.whenNull === undefined ? converted : `COALESCE(${converted}, (${column.whenNull}))`;
    return { ...column, quoted: quote.name(column.name), alias: `c${index}`, value };
  });
  const stored = fields.filter(({ isStored }) => isStored);
  const insert = `INSERT INTO ${target}${tableHint} (${stored.map(({ quoted }) => quoted).join(', ')})${insertClause}`;
  const keys = fields.filter(({ isKey }) => isKey);
  if (keys.length === 0) {
    return [`${insert} SELECT ${stored.map(({ value }) => value).join(', ')} FROM ${stage.name} ORDER BY n`];
  }

  const values = fields.map(({ value, alias }) => `${value} AS ${alias}`).join(', ');
  const age = `ROW_NUMBER() OVER (PARTITION BY ${keys.map(({ value }) => value).join(', ')} ORDER BY n DESC)`;
  const incoming = `(SELECT n, ${values}, ${age} AS age FROM ${stage.name}) AS incoming`;
  const matches = (owner: string): string =>
    keys.map(({ quoted, alias }) => `${owner}.${quoted} = incoming.${alias}`).join(' AND ');
  const assignments = stored
    .filter(({ isKey, identity }) => !isKey && !identity)
    .map(({ quoted, alias }) => `${quoted} = incoming.${alias}`);
  const update = `UPDATE ${target}${tableHint} SET ${assignments.join(', ')} FROM ${incoming}`;
  return [
    ...(assignments.length > 0 ? [`${update} WHERE incoming.age = 1 AND ${matches(target)}`] : []),
    `${insert} SELECT ${stored.map(({ alias }) => `incoming.${alias}`).join(', ')} FROM ${incoming}` +
      ` LEFT JOIN ${target} AS present ON ${matches('present')}` +
      ` WHERE incoming.age = 1 AND present.${keys[0]?.quoted} IS NULL ORDER BY incoming.n`,
  ];
}
