import type { Id, Position } from '@millrace/shared/document';
import { overlaps, type Scene, type Shape } from '@millrace/shared/layout';

/** The scene while some shapes are dragged to these offsets. Containers keep their size. */
export function withOffsets(scene: Scene, offsets: ReadonlyMap<Id, Position>): Scene {
  const moved = new Map<Id, Shape>();
  for (const [id, shape] of scene) {
    const offset = offsets.get(id) ?? shape.offset;
    const { x = 0, y = 0 } = moved.get(shape.parent ?? '') ?? {};
    moved.set(id, { ...shape, offset, x: x + offset.x, y: y + offset.y });
  }
  return moved;
}

/** The shape and the containers around it, innermost first. */
export function shapesAround(scene: Scene, id: Id | undefined): Shape[] {
  const shape = scene.get(id ?? '');
  return shape ? [shape, ...shapesAround(scene, shape.parent)] : [];
}

/** The shapes under a point, innermost first. */
export const shapesAt = (scene: Scene, point: Position): Shape[] =>
  [...scene.values()].filter((shape) => overlaps(shape, { ...point, width: 0, height: 0 })).reverse();

/** The container that takes what is dropped at a point. None takes itself, or a container around it. */
export const containerAt = (scene: Scene, point: Position, carried: readonly Id[] = []): Shape | undefined =>
  shapesAt(scene, point).find(
    ({ id, type }) => type === 'container' && !shapesAround(scene, id).some((each) => carried.includes(each.id)),
  );
