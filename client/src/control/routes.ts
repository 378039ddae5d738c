import type { Constraint, Id } from '@millrace/shared/document';
import type { Rect, Scene } from '@millrace/shared/layout';
import { type BorderPoint, type Face, isLevel } from '../canvas/faces.ts';

export interface End extends BorderPoint {
  /** So many constraints meet that face that their labels would touch. */
  readonly isCrowded: boolean;
}

interface Slot {
  readonly task: Id;
  readonly own: Rect;
  readonly other: Rect;
  readonly face: Face;
}

const clearance = 24;
const widestPitch = 72;

/** Down where it can, across to a neighbour, and else up. */
function facesOf(from: Rect, to: Rect): [Face, Face] {
  if (to.y >= from.y + from.height + clearance) return ['bottom', 'top'];
  if (to.x >= from.x + from.width) return ['right', 'left'];
  return from.x >= to.x + to.width ? ['left', 'right'] : ['top', 'bottom'];
}

function spanOf({ x, y, width, height }: Rect, face: Face): { middle: number; length: number } {
  return isLevel(face) ? { middle: x + width / 2, length: width } : { middle: y + height / 2, length: height };
}

/** A lone constraint meets a container straight on if it can. Several share a face in the order of their other ends. */
function endOf(slot: Slot, slots: readonly Slot[]): End {
  const { task, own, other, face } = slot;
  const sharing = slots
    .filter((each) => each.task === task && each.face === face)
    .sort((a, b) => spanOf(a.other, face).middle - spanOf(b.other, face).middle);
  const [mine, theirs] = [spanOf(own, face), spanOf(other, face)];
  const isFacing = theirs.length < mine.length && Math.abs(theirs.middle - mine.middle) < mine.length / 2 - clearance;
  const pitch = Math.min(widestPitch, (mine.length - clearance) / sharing.length);
  const spread = mine.middle + (sharing.indexOf(slot) - (sharing.length - 1) / 2) * pitch;
  const along = Math.round(isFacing ? theirs.middle : spread);
  const point = isLevel(face)
    ? { x: along, y: own.y + (face === 'bottom' ? own.height : 0) }
    : { x: own.x + (face === 'right' ? own.width : 0), y: along };
  return { ...point, face, isCrowded: sharing.length > 2 && !isFacing };
}

/** Where each constraint leaves and arrives. One that has lost a task has no route. */
export function routesOf(scene: Scene, constraints: Readonly<Record<Id, Constraint>>): Map<Id, [End, End]> {
  const pairs = Object.entries(constraints).flatMap(([id, { from, to }]): [Id, Slot, Slot][] => {
    const [first, second] = [scene.get(from), scene.get(to)];
    if (!first || !second) return [];
    const [leaving, arriving] = facesOf(first, second);
    const start = { task: from, own: first, other: second, face: leaving };
    const end = { task: to, own: second, other: first, face: arriving };
    return [[id, start, end]];
  });
  const slots = pairs.flatMap(([, ...ends]) => ends);
  return new Map(pairs.map(([id, start, end]) => [id, [endOf(start, slots), endOf(end, slots)]]));
}
