import type { TableEntry } from '@millrace/shared/api';
import { type LoadOptions, sqlite, sqlserver } from '@millrace/shared/connections';
import type { DescribedColumn, TableName } from '@millrace/shared/metadata';
import { type DataType, familyOf, fit, fractionDigits, isTemporal } from '@millrace/shared/types';
import { doubleQuoted as quote } from '../connectors/sql.ts';
import { comparable } from '../connectors/sqlite/comparable.ts';
import type { Findings } from './job.ts';
import { type ColumnPair, pairNamed, withTypes } from './pair-columns.ts';

export const watermarkVariable = 'Watermark';

/** A table, and the kind of connection that it is on. */
interface Placed {
  readonly kind: string;
  readonly table: TableName;
  readonly columns: readonly DescribedColumn[];
}

/** How an incremental load finds its rows. */
export interface Increment {
  readonly type: DataType;
  /** On the destination. Gives its highest watermark, or NULL. */
  readonly highestSql: string;
  /** On the source. Both of its `?` markers take that watermark. */
  readonly rowsSql: string;
  /** The destination's options that keep a row which is read again from being stored again. */
  readonly loading: Pick<LoadOptions, 'mode'> & Partial<Pick<LoadOptions, 'key' | 'watermark'>>;
}

const isText = ({ type }: DescribedColumn): boolean => familyOf(type) === 'text';

/** The source's type where it can hold the destination's values, since that compares exactly with the source. */
const typeOf = ({ from, to }: ColumnPair): DataType =>
  isText(from) || fit(to.type, from.type).level === 'incompatible' ? to.type : from.type;

function watermarkFault({ from, to }: ColumnPair, sourceKind: string): string | undefined {
  const untyped = [from, to].find((column) => column.typeIsAssumed && isText(column));
  if (untyped) return `The watermark ${untyped.name} has no declared type, so its order is unknown. Declare one.`;
  if (['boolean', 'guid'].includes(familyOf(from.type))) {
    return `The watermark ${withTypes(from)} does not rise as rows are added. Choose a number or a time.`;
  }
  const isTimeAsText = isText(from) ? sourceKind === sqlite.kind && isTemporal(to.type) : isTemporal(from.type);
  if (isText(from) === isText(to) || isTimeAsText) return undefined;
  return `The watermark ${withTypes(from)} sorts differently from ${withTypes(to)}. Give both the same type.`;
}

const ordering = (sql: string, { kind }: Placed, column: DescribedColumn): string =>
  kind === sqlite.kind ? comparable(sql, column) : sql;

/** How far below the destination's highest watermark the source's may be, in milliseconds, if that rounds it. */
function slackOf({ from, to }: ColumnPair, source: Placed, destination: Placed): number {
  const isOnSqlServer = ({ kind }: Placed): boolean => kind === sqlserver.kind;
  if (!isOnSqlServer(destination) || (isOnSqlServer(source) && from.nativeType === to.nativeType)) return 0;
  return to.nativeType === 'datetime' && (isText(from) || fractionDigits(from.type) > 2) ? 3 : 0;
}

function highestSql(destination: Placed, to: DescribedColumn, slack: number): string {
  const column = `loaded.${quote.name(to.name)}`;
  const rest = `FROM ${quote.table(destination.table)} AS loaded WHERE ${column} IS NOT NULL`;
  const value = slack > 0 ? `DATEADD(millisecond, -${slack}, CAST(${column} AS datetime2(3)))` : column;
  const ordered = `${value} ${rest} ORDER BY ${ordering(column, destination, to)} DESC`;
  return `SELECT\n  (SELECT ${destination.kind === sqlserver.kind ? `TOP 1 ${ordered}` : `${ordered} LIMIT 1`}) AS watermark`;
}

/** Whether a row can arrive with a watermark that another already has. */
function canTie({ columns }: Placed, watermark: DescribedColumn): boolean {
  const primaryKey = columns.filter((column) => column.primaryKey);
  return primaryKey.length !== 1 || primaryKey[0] !== watermark;
}

/** Undefined where there is a fault. */
export function planIncrement(
  entry: TableEntry,
  pairs: readonly ColumnPair[],
  [source, destination]: readonly [Placed, Placed],
  findings: Findings,
): Increment | undefined {
  const { faults } = findings;
  const copied = (name: string, side: keyof ColumnPair, role: string): ColumnPair | undefined => {
    const pair = pairNamed(pairs, name, side);
    if (!pair)
      faults.push(`The ${role} ${name} is not among the columns that are copied. Check its name and its mapping.`);
    return pair;
  };
  const key = entry.key.flatMap((name) => copied(name, 'to', 'key')?.to.name ?? []);
  if (entry.watermark === undefined)
    faults.push('An incremental load needs a "watermark": a column that rises as rows change.');
  const watermark = entry.watermark === undefined ? undefined : copied(entry.watermark, 'from', 'watermark');
  const fault = watermark && watermarkFault(watermark, source.kind);
  if (fault) faults.push(fault);
  if (!watermark || fault || key.length < entry.key.length) return undefined;

  const { from, to } = watermark;
  if (familyOf(from.type) === 'date' && entry.ties === 'skip') {
    findings.warnings.push(
      `${from.name} is a date, so a row that arrives later on the last day loaded is missed. Leave out "ties": "skip".`,
    );
  }
  if (isText(from) && isText(to) && [source, destination].some(({ kind }) => kind !== sqlite.kind)) {
    findings.warnings.push(
      `${from.name} is text, which each table sorts by its own collation. Where they disagree, rows are missed or read twice. Prefer a number or a time.`,
    );
  }
  const type = typeOf(watermark);
  const qualified = ({ name }: DescribedColumn): string => `incoming.${quote.name(name)}`;
  const [left, right] = [qualified(from), '?'].map((sql) => ordering(sql, source, { ...from, type }));
  const slack = slackOf(watermark, source, destination);
  const readsTies = slack > 0 || (entry.ties === 'reload' && canTie(source, from));
  const conditions = ['? IS NULL', `${left} ${readsTies ? '>=' : '>'} ${right}`];
  if (!from.notNull) conditions.push(`${qualified(from)} IS NULL`);
  const columns = [...new Set(pairs.map((pair) => pair.from))].map(qualified).join(', ');
  const readsAgain = readsTies || !from.notNull;
  const keyless = readsAgain ? ({ mode: 'appendNew', watermark: to.name } as const) : ({ mode: 'append' } as const);
  return {
    type,
    highestSql: highestSql(destination, { ...to, type }, slack),
    rowsSql: `SELECT ${columns}\nFROM ${quote.table(source.table)} AS incoming\nWHERE ${conditions.join(' OR ')}`,
    loading: key.length > 0 ? { mode: 'upsert', key } : keyless,
  };
}
