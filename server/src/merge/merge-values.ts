import { isDeepStrictEqual as same } from 'node:util';

/** Both sides have changed one thing, each in its own way. */
export class Conflict extends Error {}

type Members = Readonly<Record<string, unknown>>;

const isMembers = (value: unknown): value is Members =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Columns go by their id, and ports by their name. */
const keyOf = (item: unknown): unknown => (isMembers(item) ? (item.id ?? item.lineageId ?? item.name) : undefined);

function byKey(list: unknown): Map<unknown, unknown> | undefined {
  if (!Array.isArray(list)) return undefined;
  const items = new Map(list.map((item) => [keyOf(item), item]));
  return items.size === list.length && !items.has(undefined) ? items : undefined;
}

/** Order can matter, as for a Conditional Split's cases, so only one side may have changed which items there are. */
function mergeLists(lists: readonly unknown[], path: string): unknown[] {
  const [base, ours, theirs] = lists.map(byKey);
  if (!base || !ours || !theirs) throw new Conflict(path);
  const [before, mine, other] = [base, ours, theirs].map((items) => [...items.keys()]);
  if (!same(mine, before) && !same(other, before) && !same(mine, other)) throw new Conflict(path);
  return [...new Set([...((same(mine, before) ? other : mine) ?? []), ...base.keys()])]
    .map((key) => mergeValues(base.get(key), ours.get(key), theirs.get(key), `${path}/${key}`))
    .filter((item) => item !== undefined);
}

/** A three-way merge of JSON, in which undefined stands for a member that is absent. */
export function mergeValues(base: unknown, ours: unknown, theirs: unknown, path = ''): unknown {
  if (same(ours, theirs) || same(base, theirs)) return ours;
  if (same(base, ours)) return theirs;
  const before = base ?? {};
  if (!isMembers(before) || !isMembers(ours) || !isMembers(theirs)) return mergeLists([base, ours, theirs], path);
  const names = Object.keys({ ...ours, ...theirs });
  return Object.fromEntries(
    names.map((name) => [name, mergeValues(before[name], ours[name], theirs[name], `${path}/${name}`)]),
  );
}
