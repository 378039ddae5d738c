import { groupedBy } from './grouped.ts';

interface Named {
  readonly name: string;
}

export const namesOf = (items: readonly Named[]): string[] => items.map(({ name }) => name);

/** As `freeName`, for one name after another: each that it gives is taken from then on. */
export function nameGiver(taken: Iterable<string>): (base: string) => string {
  const used = new Set(taken);
  return (base) => {
    let name = base;
    for (let number = 2; used.has(name); number++) name = `${base} ${number}`;
    used.add(name);
    return name;
  };
}

/** `base`, or else the first of `base 2`, `base 3`… that is free. */
export const freeName = (base: string, taken: Iterable<string>): string => nameGiver(taken)(base);

/** The first of `Output 1`, `Output 2`… that is free. */
export function nextNumberedName(base: string, taken: Iterable<string>): string {
  const used = new Set(taken);
  let number = 1;
  while (used.has(`${base} ${number}`)) number++;
  return `${base} ${number}`;
}

type Spelling = (name: string) => string;

const exactly: Spelling = (name) => name;
const ignoringCase: Spelling = (name) => name.toLowerCase();
const ignoringSeparators: Spelling = (name) => name.toLowerCase().replace(/[\s_]/g, '');

/** For finding the same column again. */
export const sameName: readonly Spelling[] = [exactly, ignoringCase];
/** For auto-mapping: `Order_ID` goes with `order id`. */
export const similarName: readonly Spelling[] = [...sameName, ignoringSeparators];

const bySpelling = <Item extends Named>(items: Iterable<Item>, spell: Spelling): Map<string, Item[]> =>
  groupedBy(items, ({ name }) => spell(name));

/** Pairs items one to one, trying each spelling in turn. A name with several candidates stays unpaired. */
export function pairByName<Left extends Named, Right extends Named>(
  left: readonly Left[],
  right: readonly Right[],
  spellings: readonly Spelling[],
): Map<Left, Right> {
  const pairs = new Map<Left, Right>();
  const unpaired = new Set(right);
  for (const spell of spellings) {
    const candidates = bySpelling(unpaired, spell);
    const waiting = left.filter((each) => !pairs.has(each));
    for (const [name, [item, ...rivals]] of bySpelling(waiting, spell)) {
      const [match, ...otherMatches] = candidates.get(name) ?? [];
      if (!item || !match || rivals.length + otherMatches.length > 0) continue;
      pairs.set(item, match);
      unpaired.delete(match);
    }
  }
  return pairs;
}

/** SSIS builds its ids from the names of tasks and components, and so keeps these characters out of them. */
export const legalName = (name: string): string => name.replace(/[/\\:[\].=]/g, '_');
