/** Built on first use, since loading the locale data slows the start of every command. */
let collator: Intl.Collator | undefined;

/** Sorts `orders 2.csv` before `orders 10.csv`. */
export function inNaturalOrder(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}
