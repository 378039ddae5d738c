import { groupedBy, pairByName, similarName } from '../document/index.ts';

interface Named {
  readonly name: string;
}

/** `custID2` is `cust`, `id` and `2`. */
export const wordsOf = (name: string): string[] =>
  (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|\d+/gu) ?? []).map((word) => word.toLowerCase());

/** `nm` stands for `name`: it starts alike, and keeps the order of the letters. Numbers must be equal. */
function abbreviates(short: string, long: string): boolean {
  if (short[0] !== long[0] || short.length < 2 || /\d/.test(short)) return short === long;
  let matched = 0;
  for (const letter of long) if (letter === short[matched]) matched++;
  return matched === short.length;
}

const areNear = (a: readonly string[], b: readonly string[]): boolean =>
  a.length > 0 &&
  a.length === b.length &&
  a.every((word, index) => abbreviates(word, b[index] ?? '') || abbreviates(b[index] ?? '', word));

/** Pairs the items whose names match in one form, where neither has another candidate. */
export function pairUniquely<Left extends Named, Right extends Named, Form>(
  left: readonly Left[],
  right: readonly Right[],
  formOf: (name: string) => Form,
  matches: (a: Form, b: Form) => boolean,
): Map<Left, Right> {
  const spelled = right.map((item) => ({ item, form: formOf(item.name) }));
  const claims = groupedBy(left, ({ name }) => {
    const form = formOf(name);
    const [match, rival] = spelled.filter((other) => matches(form, other.form));
    return rival ? undefined : match?.item;
  });
  return new Map([...claims].flatMap(([match, [item, rival]]) => (match && item && !rival ? [[item, match]] : [])));
}

/** Pairs names that are spelled alike, and then `cust_nm` with `CustomerName`. */
export function pairByNearName<Left extends Named, Right extends Named>(
  left: readonly Left[],
  right: readonly Right[],
): Map<Left, Right> {
  const alike = pairByName(left, right, similarName);
  const taken = new Set(alike.values());
  const [lefts, rights] = [left.filter((item) => !alike.has(item)), right.filter((item) => !taken.has(item))];
  return new Map([...alike, ...pairUniquely(lefts, rights, wordsOf, areNear)]);
}

/** Pairs names that are alike but for a prefix or a suffix, which either may have. */
export function pairWithoutAffixes<Item extends Named>(
  left: readonly Item[],
  right: readonly Item[],
  { prefix, suffix }: { readonly prefix: string; readonly suffix: string },
): Map<Item, Item> {
  function stem(name: string): string {
    const lower = name.toLowerCase();
    const start = lower.startsWith(prefix.toLowerCase()) ? prefix.length : 0;
    return name.slice(start, name.length - (lower.endsWith(suffix.toLowerCase()) ? suffix.length : 0));
  }
  return pairByName(
    left,
    right,
    similarName.map((spell) => (name) => spell(stem(name))),
  );
}
