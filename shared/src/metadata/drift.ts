import { pairByName, sameName } from '../document/names.ts';
import { formatType, sameType } from '../types/index.ts';
import type { DescribedColumn } from './description.ts';

export type ColumnChange<Stored extends DescribedColumn> =
  | { readonly kind: 'added'; readonly actual: DescribedColumn }
  | { readonly kind: 'removed'; readonly stored: Stored }
  | { readonly kind: 'retyped' | 'renamed' | 'redefined'; readonly stored: Stored; readonly actual: DescribedColumn };

/** Finds each column of a snapshot among the real ones. Columns that share a name pair up in order. */
export function pairColumns<Stored extends DescribedColumn>(
  stored: readonly Stored[],
  actual: readonly DescribedColumn[],
): Map<Stored, DescribedColumn> {
  const pairs = pairByName(stored, actual, sameName);
  const taken = new Set(pairs.values());
  for (const column of stored.filter((each) => !pairs.has(each))) {
    const twin = actual.find((each) => each.name === column.name && !taken.has(each));
    if (!twin) continue;
    pairs.set(column, twin);
    taken.add(twin);
  }
  return pairs;
}

const traits = ['notNull', 'primaryKey', 'identity', 'computed', 'typeIsAssumed'] as const;

function changeBetween(
  stored: DescribedColumn,
  actual: DescribedColumn,
): 'retyped' | 'renamed' | 'redefined' | undefined {
  if (!actual.typeIsAssumed && !sameType(stored.type, actual.type)) return 'retyped';
  if (stored.name !== actual.name) return 'renamed';
  const sameTraits = traits.every((trait) => Boolean(stored[trait]) === Boolean(actual[trait]));
  return sameTraits && stored.default === actual.default ? undefined : 'redefined';
}

/** How the real columns differ from a snapshot of them. */
export function driftOf<Stored extends DescribedColumn>(
  snapshot: readonly Stored[],
  columns: readonly DescribedColumn[],
): ColumnChange<Stored>[] {
  const pairs = pairColumns(snapshot, columns);
  const kept = new Set(pairs.values());
  const changes = snapshot.flatMap((stored): ColumnChange<Stored>[] => {
    const actual = pairs.get(stored);
    if (!actual) return [{ kind: 'removed', stored }];
    const kind = changeBetween(stored, actual);
    return kind ? [{ kind, stored, actual }] : [];
  });
  return [
    ...changes,
    ...columns.filter((actual) => !kept.has(actual)).map((actual) => ({ kind: 'added' as const, actual })),
  ];
}

/** A column that came from a .dtsx has never been described by its database, so nothing about it has changed. */
export const redefinitionOf = ({ stored, actual }: Record<'stored' | 'actual', DescribedColumn>): string =>
  actual.nativeType && !stored.nativeType
    ? 'has a default or constraint that the package does not know yet'
    : 'has another default or constraint';

export function describeChange(change: ColumnChange<DescribedColumn>): string {
  switch (change.kind) {
    case 'added':
      return `${change.actual.name} is new`;
    case 'removed':
      return `${change.stored.name} is gone`;
    case 'retyped':
      return `${change.stored.name} is ${formatType(change.actual.type)}, not ${formatType(change.stored.type)}`;
    case 'renamed':
      return `${change.stored.name} is now spelled ${change.actual.name}`;
    case 'redefined':
      return `${change.stored.name} ${redefinitionOf(change)}`;
  }
}
