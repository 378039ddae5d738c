/** Gives a SELECT of these names. Asking is also how a consumer declares what it needs. */
export type Select = (names: readonly string[]) => string;

/** A named value, computed from other names of the same row. It cannot throw. */
export interface Step {
  readonly sql: string;
  readonly needs: readonly string[];
}

/** A SELECT must name something, even when only the number of its rows matters. */
export const selectList = (items: readonly string[]): string => items.join(', ') || 'TRUE AS present';

/**
 * Nests the steps that `wanted` depends on into SELECTs, each of which carries only the names still to be used.
 * Rows are filtered by `where` before any step that the filter itself does not need.
 */
export function stackLayers(
  from: Select,
  stepOf: (name: string) => Step | undefined,
  wanted: readonly string[],
  where?: string,
): string {
  const layerOf = new Map<string, number>();
  const lastUse = new Map<string, number>();
  const use = (name: string, layer: number): void => {
    lastUse.set(name, Math.max(layer, lastUse.get(name) ?? 0));
  };
  const place = (name: string, floor: number): number => {
    const known = layerOf.get(name);
    if (known !== undefined) return known;
    const step = stepOf(name);
    const layer = step ? 1 + Math.max(floor, ...step.needs.map((need) => place(need, floor))) : 0;
    for (const need of step?.needs ?? []) use(need, layer);
    layerOf.set(name, layer);
    return layer;
  };

  const filtered = where === undefined ? 0 : 1 + place(where, 0);
  const last = Math.max(filtered, 1 + Math.max(0, ...wanted.map((name) => place(name, Math.max(0, filtered - 1)))));
  if (where !== undefined) use(where, filtered);
  for (const name of wanted) use(name, last);

  const placed = [...layerOf];
  let sql = from(placed.filter(([, layer]) => layer === 0).map(([name]) => name));
  for (let layer = 1; layer <= last; layer++) {
    const items = placed
      .filter(([name, born]) => born <= layer && (lastUse.get(name) ?? 0) > layer)
      .map(([name, born]) => (born === layer ? `${stepOf(name)?.sql} AS ${name}` : name));
    const list = selectList(layer === last ? [...new Set(wanted)] : items);
    sql = `SELECT ${list} FROM (\n${sql})${layer === filtered ? ` WHERE ${where}` : ''}`;
  }
  return sql;
}
