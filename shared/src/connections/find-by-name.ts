/** The one with this name, or failing that the only one with this name in another letter case. */
export function findByName<Item extends { readonly name: string }>(
  items: readonly Item[],
  name: string,
): Item | undefined {
  const alike = items.filter((item) => item.name.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find((item) => item.name === name);
}
