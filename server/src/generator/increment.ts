import type { TableEntry } from '@millrace/shared/api';
import { sqlite, sqlserver } from '@millrace/shared/connections';
import type { DescribedColumn, TableName } from '@millrace/shared/metadata';
import { type DataType, familyOf, fit, isNumeric, isTemporal } from '@millrace/shared/types';
import { doubleQuoted as quote } from '../connectors/sql.ts';
import type { Findings } from './job.ts';
import { type ColumnPair, pairNamed, withTypes } from './pair-columns.ts';

export const watermarkVariable = 'Watermark';
export const hasRowsVariable = 'HasRows';

/** A table, and the kind of connection that it is on. */
interface Placed {
  readonly kind: string;
  readonly table: TableName;
}

/** How an incremental load finds its rows. */
export interface Increment {
  readonly type: DataType;
  /** On the destination. Gives its highest watermark, and then 1 if it has any row and 0 if not. */
  readonly highestSql: string;
  readonly rowsSql: string;
  /** The variable for each `?` in `rowsSql`. */
  readonly parameters: readonly string[];
  /** Destination columns. Without any, rows are appended. */
  readonly key: readonly string[];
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

/**
 * SQLite compares times as text, and one moment has many spellings. With a space for the T, and without the zeros
 * and separators at the end, they sort as the moments do.
 */
function comparable(sql: string, kind: string, type: DataType, { nativeType = '' }: DescribedColumn): string {
  if (kind !== sqlite.kind) return sql;
  if (type.kind === 'DT_DBTIMESTAMPOFFSET') return `julianday(${sql})`;
  if (isTemporal(type) && familyOf(type) !== 'date') return `rtrim(replace(${sql}, 'T', ' '), '0.: Z')`;
  return isNumeric(type) && /TEXT/i.test(nativeType) ? `CAST(${sql} AS NUMERIC)` : sql;
}

function highestSql({ kind, table }: Placed, to: DescribedColumn, type: DataType): string {
  const column = `loaded.${quote.name(to.name)}`;
  const rest = `FROM ${quote.table(table)} AS loaded WHERE ${column} IS NOT NULL`;
  const ordered = `${column} ${rest} ORDER BY ${comparable(column, kind, type, to)} DESC`;
  return [
    'SELECT',
    `  (SELECT ${kind === sqlserver.kind ? `TOP 1 ${ordered}` : `${ordered} LIMIT 1`}) AS watermark,`,
    `  CASE WHEN EXISTS (SELECT 1 FROM ${quote.table(table)}) THEN 1 ELSE 0 END AS has_rows`,
  ].join('\n');
}

/** A row whose watermark is NULL is never past anything. It is read every time where a key makes that harmless. */
function condition(column: string, isPast: string, from: DescribedColumn, hasKey: boolean): [string, string[]] {
  const twice = [watermarkVariable, watermarkVariable];
  if (from.notNull) return [`? IS NULL OR ${isPast}`, twice];
  if (hasKey) return [`? IS NULL OR ${isPast} OR ${column} IS NULL`, twice];
  return [`? = 0 OR ${isPast} OR (? IS NULL AND ${column} IS NOT NULL)`, [hasRowsVariable, ...twice]];
}

function warnOfMissedRows({ key, ties }: TableEntry, from: DescribedColumn, { warnings }: Findings): void {
  if (!from.notNull && key.length === 0) {
    warnings.push(
      `${from.name} can be NULL, and such rows are loaded only into an empty table. Give a "key" to keep them up to date.`,
    );
  }
  if (familyOf(from.type) === 'date' && ties === 'skip') {
    warnings.push(
      `${from.name} is a date, so a row that arrives later on the last day loaded is missed. Give a "key" and "ties": "reload".`,
    );
  }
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
  if (entry.ties === 'reload' && entry.key.length === 0)
    faults.push('"ties": "reload" would load rows twice. Give a "key".');
  if (entry.watermark === undefined)
    faults.push('An incremental load needs a "watermark": a column that rises as rows change.');
  const watermark = entry.watermark === undefined ? undefined : copied(entry.watermark, 'from', 'watermark');
  const fault = watermark && watermarkFault(watermark, source.kind);
  if (fault) faults.push(fault);
  if (!watermark || fault || key.length < entry.key.length) return undefined;

  const { from, to } = watermark;
  warnOfMissedRows(entry, from, findings);
  if (isText(from) && isText(to) && [source, destination].some(({ kind }) => kind !== sqlite.kind)) {
    findings.warnings.push(
      `${from.name} is text, which each table sorts by its own collation. Where they disagree, rows are missed or read twice. Prefer a number or a time.`,
    );
  }
  const type = typeOf(watermark);
  const qualified = ({ name }: DescribedColumn): string => `incoming.${quote.name(name)}`;
  const [left, right] = [qualified(from), '?'].map((sql) => comparable(sql, source.kind, type, from));
  const isPast = `${left} ${entry.ties === 'reload' ? '>=' : '>'} ${right}`;
  const [where, parameters] = condition(qualified(from), isPast, from, key.length > 0);
  const columns = [...new Set(pairs.map((pair) => pair.from))].map(qualified).join(', ');
  const rowsSql = `SELECT ${columns}\nFROM ${quote.table(source.table)} AS incoming\nWHERE ${where}`;
  return { type, highestSql: highestSql(destination, to, type), rowsSql, parameters, key };
}
