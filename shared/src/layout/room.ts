import type { Id, PackageDocument, Path, Position, Task } from '../document/index.ts';
import { positionOf } from './flow.ts';
import { columnStep, nodeHeight, nodeWidth, rowStep } from './measures.ts';

interface Room {
  readonly position: Position;
  /** The components that step aside, with their new positions. */
  readonly moves: ReadonlyMap<Id, Position>;
}

const isCovered = (taken: readonly Position[], wanted: Position): boolean =>
  taken.some(({ x, y }) => Math.abs(x - wanted.x) < nodeWidth + 24 && Math.abs(y - wanted.y) < rowStep - 32);

/** A place for one more component on a path, just before its far end. `except` is that component, if it exists. */
export function roomOnPath(document: PackageDocument, flow: Task, path: Path, except?: Id): Room {
  const at = (id: Id): Position => positionOf(document, flow, id);
  const [from, to] = [at(path.from.component), at(path.to.component)];
  const others = Object.keys(flow.components).filter((id) => id !== except);
  const moved = (isBeyond: (position: Position) => boolean, { x, y }: Position): Room['moves'] =>
    new Map(others.flatMap((id) => (isBeyond(at(id)) ? [[id, { x: at(id).x + x, y: at(id).y + y }]] : [])));

  if (to.y < from.y + nodeHeight) {
    const direction = Math.sign(to.x - from.x) || 1;
    const isBeyond = ({ x, y }: Position): boolean => (x - to.x) * direction >= 0 && y > to.y - nodeHeight;
    return { position: to, moves: moved(isBeyond, { x: direction * columnStep, y: 0 }) };
  }
  const above = { x: to.x, y: to.y - rowStep };
  const isFree = above.y >= from.y + rowStep && !isCovered(others.map(at), above);
  if (isFree) return { position: above, moves: new Map() };
  return { position: to, moves: moved(({ y }) => y > to.y - nodeHeight, { x: 0, y: rowStep }) };
}

/** The first place, from `wanted` rightwards, that no component covers. */
export function freePosition(document: PackageDocument, flow: Task, wanted: Position): Position {
  const taken = Object.keys(flow.components).map((id) => positionOf(document, flow, id));
  let position = wanted;
  while (isCovered(taken, position)) position = { x: position.x + columnStep, y: position.y };
  return position;
}
