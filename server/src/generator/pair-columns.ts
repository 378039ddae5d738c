import type { GeneratedTable, TableEntry } from '@millrace/shared/api';
import { findByName } from '@millrace/shared/connections';
import { pairByName, similarName } from '@millrace/shared/document';
import type { DescribedColumn } from '@millrace/shared/metadata';
import { fit, formatType } from '@millrace/shared/types';
import { listOf } from '@millrace/shared/wording';
import type { Findings } from './job.ts';

export interface ColumnPair {
  readonly from: DescribedColumn;
  readonly to: DescribedColumn;
}

type Columns = readonly DescribedColumn[];

const columnNamed = (columns: Columns, name: string): DescribedColumn | undefined =>
  findByName(columns, name) ?? findByName(columns, name.trim());

/** `price numeric(10,2) [DT_NUMERIC(10,2)]` */
export const withTypes = ({ name, type, nativeType }: DescribedColumn): string =>
  nativeType ? `${name} ${nativeType} [${formatType(type)}]` : `${name} ${formatType(type)}`;

/** The pair that a name means: on the given side if it is there, and otherwise on the other. */
export function pairNamed(pairs: readonly ColumnPair[], name: string, side: keyof ColumnPair): ColumnPair | undefined {
  const on = (each: keyof ColumnPair): ColumnPair | undefined => {
    const column = columnNamed(
      pairs.map((pair) => pair[each]),
      name,
    );
    return pairs.find((pair) => pair[each] === column);
  };
  return on(side) ?? on(side === 'to' ? 'from' : 'to');
}

/** In the order of the destination's columns. */
export function pairColumns(
  entry: TableEntry,
  source: Columns,
  destination: Columns,
  findings: Findings,
): ColumnPair[] {
  const find = (columns: Columns, name: string, side: string): DescribedColumn | undefined => {
    const column = columnNamed(columns, name);
    const names = columns.map((each) => each.name);
    if (!column) findings.faults.push(`The ${side} has no column ${name}. It has ${listOf(names, 12)}.`);
    return column;
  };

  const sources = new Map<DescribedColumn, DescribedColumn>();
  for (const [toName, fromName] of Object.entries(entry.columns)) {
    const [to, from] = [find(destination, toName, 'destination'), find(source, fromName, 'source')];
    if (to?.computed) findings.faults.push(`The destination computes ${to.name}. Take it out of "columns".`);
    else if (to && sources.has(to)) findings.faults.push(`"columns" names ${to.name} twice. Keep one.`);
    else if (to && from) sources.set(to, from);
  }

  const selected = [...new Set(entry.select?.flatMap((name) => find(source, name, 'source') ?? []) ?? source)];
  const free = destination.filter((column) => !sources.has(column));
  const byName = pairByName(free, selected, similarName);
  for (const [to, from] of byName) if (!to.computed) sources.set(to, from);

  const placed = new Set([...sources.values(), ...byName.values()]);
  const left = selected.filter((column) => !placed.has(column)).map(({ name }) => name);
  if (left.length > 0) {
    const cause = `The destination has no column for ${listOf(left, 12)}`;
    if (entry.select) findings.faults.push(`${cause}. Give a mapping in "columns", or change "select".`);
    else findings.warnings.push(`${cause}, which will not be copied.`);
  }

  const pairs = destination.flatMap((to) => {
    const from = sources.get(to);
    return from ? [{ from, to }] : [];
  });
  for (const { from, to } of pairs) {
    const { level, phrase } = fit(from.type, to.type);
    if (level !== 'incompatible') continue;
    findings.faults.push(`${withTypes(from)} ${phrase} ${withTypes(to)}. Change a type, or map another column.`);
  }
  return pairs;
}

export function mappableColumns(
  entry: TableEntry,
  source: Columns,
  destination: Columns,
  pairs: readonly ColumnPair[],
): GeneratedTable['mappable'] {
  const isOpen = (column: DescribedColumn): boolean =>
    Object.hasOwn(entry.columns, column.name) || !(column.computed || pairs.some(({ to }) => to === column));
  const open = destination.filter(isOpen).map(({ name }) => name);
  return open.length === 0 ? undefined : { destination: open, source: source.map(({ name }) => name) };
}

/** The columns of a destination that is yet to be created. Only a full load can count on the source's own key. */
export function columnsToCreate(entry: TableEntry, source: Columns): DescribedColumn[] {
  const selected = entry.select?.map((name) => columnNamed(source, name)) ?? source;
  const explicit = Object.entries(entry.columns).map(([to, from]) => ({
    name: to.trim(),
    from: columnNamed(source, from),
  }));
  const pairs = source.flatMap((from): ColumnPair[] => {
    const given = explicit.filter((each) => each.from === from).map(({ name }) => name);
    const keepsName = given.length === 0 && selected.includes(from) && !findByName(explicit, from.name);
    return (keepsName ? [from.name] : given).map((name) => ({ from, to: { name, type: from.type } }));
  });
  const ownKey = source.filter(({ primaryKey }) => primaryKey && entry.load === 'full').map(({ name }) => name);
  const key =
    entry.key.length > 0
      ? entry.key.map((name) => pairNamed(pairs, name, 'to'))
      : ownKey.map((name) => pairs.find(({ from }) => from.name === name));
  return pairs.map((pair) => ({ ...pair.to, primaryKey: key.includes(pair) && !key.includes(undefined) }));
}
