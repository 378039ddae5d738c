import { type ExternalColumn, type Id, pairByName, similarName } from '../document/index.ts';
import { type DescribedColumn, pairColumns } from '../metadata/index.ts';
import { sameType } from '../types/index.ts';
import { pairByNearName, pairUniquely, wordsOf } from './near-names.ts';

/** That a column which has gone is one of the new ones, under another name. */
export interface RenameGuess {
  readonly to: string;
  /** `its name is an abbreviation` */
  readonly reason: string;
  /** The evidence would fit one column dropped and another added nearly as well, so a person must decide. */
  readonly isDoubtful: boolean;
}

/** A column that is on one side only. */
interface Stray {
  readonly name: string;
  readonly column: DescribedColumn;
  /** The nearest column before it that is on both sides. A rename does not change that. */
  readonly follows: DescribedColumn | undefined;
  /** Nothing that is on both sides comes after it. That is where a database adds new columns. */
  readonly isAtEnd: boolean;
}

function straysIn(
  columns: readonly DescribedColumn[],
  anchorOf: (column: DescribedColumn) => DescribedColumn | undefined,
): Stray[] {
  const end = columns.findLastIndex(anchorOf);
  let follows: DescribedColumn | undefined;
  return columns.flatMap((column, index) => {
    follows = anchorOf(column) ?? follows;
    return anchorOf(column) ? [] : [{ name: column.name, column, follows, isAtEnd: index > end }];
  });
}

const standsIn = (gone: Stray, added: Stray): boolean =>
  gone.follows === added.follows &&
  (Boolean(added.column.typeIsAssumed) || sameType(gone.column.type, added.column.type));

const includesAll = (some: readonly string[], all: readonly string[]): boolean =>
  some.length > 0 && some.every((word) => all.includes(word));

function pairInOrder(gone: readonly Stray[], added: readonly Stray[]): Map<Stray, Stray> {
  const free = [...added];
  const pairs = new Map<Stray, Stray>();
  for (const stray of gone) {
    const index = free.findIndex((each) => standsIn(stray, each));
    for (const match of index < 0 ? [] : free.splice(index, 1)) pairs.set(stray, match);
  }
  return pairs;
}

interface Evidence {
  readonly reason: string;
  pair(gone: readonly Stray[], added: readonly Stray[]): Map<Stray, Stray>;
  isEnough(gone: Stray, added: Stray): boolean;
}

/** From the strongest to the weakest. */
const evidence: readonly Evidence[] = [
  {
    reason: 'the names differ only in spelling',
    pair: (gone, added) => pairByName(gone, added, similarName),
    isEnough: () => true,
  },
  { reason: 'one name is short for the other', pair: pairByNearName, isEnough: standsIn },
  {
    reason: 'one name is part of the other',
    pair: (gone, added) => pairUniquely(gone, added, wordsOf, (a, b) => includesAll(a, b) || includesAll(b, a)),
    isEnough: (gone, added) => standsIn(gone, added) && !added.isAtEnd,
  },
  { reason: 'it stands in the same place', pair: pairInOrder, isEnough: () => false },
];

/** By the id of the stored column. */
export function guessRenames(
  snapshot: readonly ExternalColumn[],
  actual: readonly DescribedColumn[],
): Map<Id, RenameGuess> {
  const pairs: ReadonlyMap<DescribedColumn, DescribedColumn> = pairColumns(snapshot, actual);
  const [kept, storedNames] = [new Set(pairs.values()), new Set(snapshot.map(({ name }) => name))];
  const gone = new Set(straysIn(snapshot, (column) => pairs.get(column)));
  const added = new Set(
    straysIn(actual, (column) => (kept.has(column) ? column : undefined)).filter(({ name }) => !storedNames.has(name)),
  );
  const guesses = new Map<Id, RenameGuess>();
  for (const { reason, pair, isEnough } of evidence) {
    for (const [from, to] of pair([...gone], [...added])) {
      guesses.set((from.column as ExternalColumn).id, { to: to.name, reason, isDoubtful: !isEnough(from, to) });
      gone.delete(from);
      added.delete(to);
    }
  }
  return guesses;
}
