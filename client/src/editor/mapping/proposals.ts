import { pairByName, similarName } from '@millrace/shared/document';

interface Named {
  readonly name: string;
}

/** `custID2` is `cust`, `id` and `2`. */
const wordsOf = (name: string): string[] =>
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

/** Pairs `cust_nm` with `CustomerName`. A name with several candidates stays unpaired. */
export function pairByNearName<Item extends Named>(left: readonly Item[], right: readonly Item[]): Map<Item, Item> {
  const spelled = right.map((item) => ({ item, words: wordsOf(item.name) }));
  const claims = new Map<Item, Item[]>();
  for (const item of left) {
    const words = wordsOf(item.name);
    const [match, rival] = spelled.filter((other) => areNear(words, other.words));
    if (match && !rival) claims.set(match.item, [...(claims.get(match.item) ?? []), item]);
  }
  return new Map([...claims].flatMap(([match, [item, rival]]) => (item && !rival ? [[item, match]] : [])));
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
