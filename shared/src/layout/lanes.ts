import { groupedBy, type Id } from '../document/index.ts';

interface Link {
  readonly from: Id;
  readonly to: Id;
  /** It never continues a line, as an error path does not. */
  readonly isMinor: boolean;
  /** Of ways on that are equally long, the lowest is kept straight. */
  readonly rank: number;
}

interface Cell {
  readonly lane: number;
  readonly row: number;
}

type LinksOf = (id: Id) => readonly Link[];

function linksBy(end: 'from' | 'to', links: readonly Link[]): LinksOf {
  const groups = groupedBy(links, (link) => link[end]);
  return (id) => groups.get(id) ?? [];
}

/** Each node's next in its own line: the way on that is longest and no error path, unless that node already has a line. */
function successors(order: readonly Id[], leaving: LinksOf, arriving: LinksOf): Map<Id, Id> {
  const lengths = new Map<Id, number>();
  const lengthAfter = ({ to }: Link): number => lengths.get(to) ?? 0;
  const main = new Map<Id, Link | undefined>();
  for (const id of order.toReversed()) {
    const [link] = leaving(id)
      .filter(({ isMinor }) => !isMinor)
      .sort((a, b) => lengthAfter(b) - lengthAfter(a) || a.rank - b.rank);
    main.set(id, link);
    lengths.set(id, link ? lengthAfter(link) + 1 : 0);
  }
  return new Map(
    order.flatMap((id) =>
      arriving(id)
        .filter((link) => main.get(link.from) === link)
        .slice(0, 1)
        .map(({ from }): [Id, Id] => [from, id]),
    ),
  );
}

/** A lone branch starts beside its origin, and a line that only feeds another ends just above it. */
function rowsOf(order: readonly Id[], leaving: LinksOf, arriving: LinksOf, next: ReadonlyMap<Id, Id>): Map<Id, number> {
  const rows = new Map<Id, number>();
  const rowOf = (id: Id): number => rows.get(id) ?? 0;
  const isBeside = ({ from, to }: Link): boolean =>
    next.get(from) !== to && arriving(to).length === 1 && leaving(from).length === (next.has(from) ? 2 : 1);
  const drop = (link: Link): number => (isBeside(link) ? 0 : 1);
  for (const id of order) rows.set(id, Math.max(0, ...arriving(id).map((link) => rowOf(link.from) + drop(link))));
  const isFeeder = (id: Id): boolean =>
    arriving(id).every(({ from }) => next.get(from) === id && leaving(from).length === 1 && feeders.has(from));
  const feeders = new Set<Id>();
  for (const id of order) if (isFeeder(id)) feeders.add(id);
  for (const id of [...feeders].reverse()) {
    if (leaving(id).length > 0) rows.set(id, Math.min(...leaving(id).map((link) => rowOf(link.to) - drop(link))));
  }
  return rows;
}

/**
 * Puts an acyclic graph on a grid, as people draw a data flow: each line of nodes falls straight down a lane, and
 * what branches off it or joins it takes the nearest free lane. `order` has each node after those that feed it, and
 * of several links into a node the first is kept straight.
 */
export function arrangeInLanes(order: readonly Id[], links: readonly Link[]): Map<Id, Cell> {
  const [leaving, arriving] = [linksBy('from', links), linksBy('to', links)];
  const next = successors(order, leaving, arriving);
  const previous = new Map([...next].map(([from, to]) => [to, from]));
  const rows = rowsOf(order, leaving, arriving, next);
  const rowOf = (id: Id): number => rows.get(id) ?? 0;
  const cells = new Map<Id, Cell>();
  const taken = new Set<string>();

  function lineThrough(id: Id): Id[] {
    const line = [id];
    for (let above = previous.get(id); above !== undefined; above = previous.get(above)) line.unshift(above);
    for (let below = next.get(id); below !== undefined; below = next.get(below)) line.push(below);
    return line;
  }

  function placeLine(through: Id, nearLane: number, preferred: number): void {
    if (cells.has(through)) return;
    const line = lineThrough(through);
    // The lane stays clear for as far as the line's own paths run in it.
    const [head = through, tail = through] = [line[0], line.at(-1)];
    const top = Math.min(rowOf(head), ...arriving(head).map(({ from }) => rowOf(from)));
    const bottom = Math.max(rowOf(tail), ...leaving(tail).map(({ to }) => rowOf(to) - 1));
    const span = Array.from({ length: bottom - top + 1 }, (_, step) => top + step);
    const isFree = (lane: number): boolean => span.every((row) => !taken.has(`${lane} ${row}`));
    let distance = 1;
    while (!isFree(nearLane + distance) && !isFree(nearLane - distance)) distance++;
    const direction = isFree(nearLane + preferred * distance) ? preferred : -preferred;
    const lane = nearLane + direction * distance;
    for (const row of span.filter((each) => each >= rowOf(head))) taken.add(`${lane} ${row}`);
    for (const id of line) cells.set(id, { lane, row: rowOf(id) });
    // From the bottom up, so that an earlier branch passes outside a later one.
    for (const id of line.toReversed()) {
      for (const { to } of leaving(id)) placeLine(to, lane, direction);
      for (const { from } of arriving(id)) placeLine(from, lane, -direction);
    }
  }

  const arranged = new Map<Id, Cell>();
  let firstFreeLane = 0;
  for (const id of order.toSorted((a, b) => rowOf(a) - rowOf(b))) {
    if (arranged.has(id)) continue;
    placeLine(id, -1, 1);
    const lanes = [...cells.values()].map(({ lane }) => lane);
    const shift = firstFreeLane - Math.min(...lanes);
    for (const [each, { lane, row }] of cells) arranged.set(each, { lane: lane + shift, row });
    firstFreeLane = Math.max(...lanes) + shift + 1;
    cells.clear();
    taken.clear();
  }
  return arranged;
}
