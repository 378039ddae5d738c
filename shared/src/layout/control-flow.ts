import {
  dataFlowKind,
  enclosingTasks,
  handlerAround,
  type Id,
  isHandler,
  type PackageDocument,
  type Position,
  remembered,
  taskIdsWhere,
} from '../document/index.ts';
import { taskDefinitionOf } from '../tasks/index.ts';
import { arrangeBoxes } from './arrange.ts';
import { nodeHeight, nodeWidth, type Size } from './measures.ts';
import { boundsAround, grown, overlaps, type Rect } from './rects.ts';

/** A task or a note as it is drawn. `x` and `y` count from the canvas's origin. */
export interface Shape extends Rect {
  readonly id: Id;
  readonly type: 'task' | 'container' | 'note';
  /** The container that it is drawn in. The top level of an event handler's canvas has none. */
  readonly parent: Id | undefined;
  /** From its container's corner, as the package stores it. */
  readonly offset: Position;
}

/** Each container comes before what it holds, and neighbours come in reading order. */
export type Scene = ReadonlyMap<Id, Shape>;

/** The room that a container keeps around what it holds. */
export const inset = { left: 24, top: nodeHeight + 28, right: 24, bottom: 32 };
/** The least room between two tasks, in which a constraint and its label can still be read. */
const gap: Size = { width: 64, height: 44 };
const noteGap: Size = { width: 8, height: 8 };
const taskSize: Size = { width: nodeWidth, height: nodeHeight };
const noteSize: Size = { width: nodeWidth, height: 56 };

/** A shape that knows its place in its container, and not yet on the canvas. */
interface Piece extends Rect, Pick<Shape, 'id' | 'type'> {
  readonly pieces: readonly Piece[];
}

/** A task whose container a merge has lost, or put within the task itself, is drawn at the top level. */
function drawnParent(document: PackageDocument, parent: Id | undefined): Id | undefined {
  const handler = handlerAround(document, parent);
  if (handler !== undefined) return parent === handler ? undefined : parent;
  const outermost = document.tasks[enclosingTasks(document, parent)[0] ?? ''];
  return outermost && outermost.parent === undefined ? parent : undefined;
}

const isNoteOfDataFlow = ({ notes, tasks }: PackageDocument, id: Id): boolean =>
  tasks[notes[id]?.parent ?? '']?.kind === dataFlowKind;

/** Moves pieces down, or to the right within a row, until none crowds another. A note gives way to any task. */
function separated(pieces: readonly Piece[]): Piece[] {
  const settled: Piece[] = [];
  const rankOf = ({ type }: Piece): number => Number(type === 'note');
  const rowOf = ({ y }: Position): number => Math.round(y / (nodeHeight / 2));
  for (const wanted of pieces.toSorted((a, b) => rankOf(a) - rankOf(b) || rowOf(a) - rowOf(b) || a.x - b.x)) {
    const piece = { ...wanted };
    const gapTo = (other: Piece): Size => (piece.type === 'note' || other.type === 'note' ? noteGap : gap);
    // Less a pixel, so that rounding cannot leave a piece that has just given way still in the way.
    const isCrowding = (other: Piece): boolean =>
      overlaps(grown(piece, { width: -1, height: -1 }), grown(other, gapTo(other)));
    for (let other = settled.find(isCrowding); other; other = settled.find(isCrowding)) {
      const right = other.x + other.width + gapTo(other).width;
      const below = other.y + other.height + gapTo(other).height;
      const isBeside = piece.y - other.y < nodeHeight / 2 && piece.x - other.x > nodeWidth / 2;
      if (isBeside || right - piece.x < below - piece.y) piece.x = right;
      else piece.y = below;
    }
    settled.push(piece);
  }
  return settled;
}

function piecesOf(document: PackageDocument, handler: Id | undefined): Piece[] {
  const { tasks, notes, layout, constraints } = document;
  const members = Object.entries({ ...tasks, ...notes })
    .filter(([id]) => !isNoteOfDataFlow(document, id) && !isHandler(tasks[id]))
    .filter(([, { parent }]) => handlerAround(document, parent) === handler)
    .map(([id, { parent }]) => ({ id, parent: drawnParent(document, parent) }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));

  /** At its stored position, or at the origin. A container's corner moves to close in on what it holds. */
  function measure(id: Id): Piece {
    const { x = 0, y = 0, ...size } = layout[id] ?? {};
    const task = tasks[id];
    if (!task) return { id, type: 'note', x, y, ...noteSize, ...size, pieces: [] };
    const held = within(id);
    if (held.length === 0 && !taskDefinitionOf(task.kind).isContainer)
      return { id, type: 'task', x, y, ...taskSize, pieces: [] };
    const room = boundsAround(held) ?? { x: inset.left, y: inset.top, ...taskSize };
    const [dx, dy] = [room.x - inset.left, room.y - inset.top];
    return {
      id,
      type: 'container',
      x: x + dx,
      y: y + dy,
      width: inset.left + Math.max(room.width, nodeWidth) + inset.right,
      height: inset.top + room.height + inset.bottom,
      pieces: held.map((piece) => ({ ...piece, x: piece.x - dx, y: piece.y - dy })),
    };
  }

  function within(parent: Id | undefined): Piece[] {
    const measured = members.filter((member) => member.parent === parent).map(({ id }) => measure(id));
    const unplaced = new Map(measured.filter(({ id }) => !layout[id]).map((piece) => [piece.id, piece]));
    const arranged = unplaced.size > 0 ? arrangeBoxes(unplaced, Object.values(constraints)) : undefined;
    const corner = parent === undefined ? { x: 0, y: 0 } : { x: inset.left, y: inset.top };
    return separated(
      measured.map((piece) => {
        const tidy = arranged?.get(piece.id);
        return tidy ? { ...piece, x: corner.x + tidy.x, y: corner.y + tidy.y } : piece;
      }),
    );
  }

  return within(undefined);
}

const shapesOf = (pieces: readonly Piece[], parent?: Shape): Shape[] =>
  pieces.flatMap(({ pieces: inner, x, y, ...piece }) => {
    const shape = { ...piece, parent: parent?.id, offset: { x, y }, x: x + (parent?.x ?? 0), y: y + (parent?.y ?? 0) };
    return [shape, ...shapesOf(inner, shape)];
  });

const knownScenes = remembered((_: PackageDocument) => new Map<Id | undefined, Scene>());

/**
 * Where the tasks and notes of the package's own canvas, or of an event handler's, are drawn. A container is as large
 * as what it holds, and makes its neighbours give way. What has no stored position is laid out.
 */
export function sceneOf(document: PackageDocument, handler?: Id): Scene {
  const known = knownScenes(document);
  const scene = known.get(handler) ?? new Map(shapesOf(piecesOf(document, handler)).map((shape) => [shape.id, shape]));
  known.set(handler, scene);
  return scene;
}

/** The shapes of the package's own canvas, and of every event handler's. */
export const allShapesOf = (document: PackageDocument): Shape[] =>
  [undefined, ...taskIdsWhere(document, isHandler)].flatMap((handler) => [...sceneOf(document, handler).values()]);

/** The scene as it would be if no task had a stored position. */
export function tidySceneOf(document: PackageDocument, handler?: Id): Scene {
  const layout = Object.fromEntries(Object.entries(document.layout).filter(([id]) => !document.tasks[id]));
  return sceneOf({ ...document, layout }, handler);
}
