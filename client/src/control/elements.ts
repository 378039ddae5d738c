import type { Constraint, Id, PackageDocument } from '@millrace/shared/document';
import { portSize, type Scene } from '@millrace/shared/layout';
import { type Edge, type Node, Position as Side } from '@xyflow/react';
import { type End, routesOf } from './routes.ts';
import { shapesAround } from './scene.ts';

export type ShapeElement = Node<{ readonly isDropTarget: boolean }>;

export type ConstraintElement = Edge<
  { readonly constraint: Constraint; readonly ends: readonly [End, End]; readonly isAlternative: boolean },
  'constraint'
>;

/** React Flow draws an edge only between handles. A constraint then goes by its own route, so any one will do. */
const handle = {
  id: 'bottom',
  type: 'source',
  position: Side.Bottom,
  x: 0,
  y: 0,
  width: portSize,
  height: portSize,
} as const;

/** Each shape lies over its own constraints, and those over its container. What is selected lies over the rest. */
function layerOf(scene: Scene, id: Id, selection: readonly Id[]): number {
  const around = shapesAround(scene, id);
  return 2 * around.length + (around.some((shape) => selection.includes(shape.id)) ? 1000 : 0);
}

export const nodesOf = (
  { tasks, notes }: PackageDocument,
  scene: Scene,
  selection: readonly Id[],
  dropTarget: Id | undefined,
): ShapeElement[] =>
  [...scene.values()].map(({ id, type, parent, offset, width, height }) => ({
    id,
    type,
    parentId: parent,
    position: offset,
    width,
    height,
    measured: { width, height },
    handles: [handle],
    zIndex: layerOf(scene, id, selection),
    selected: selection.includes(id),
    ariaLabel: tasks[id]?.name ?? `Note: ${notes[id]?.text}`,
    // The inside of a container is canvas, on which to pan and to select.
    style: type === 'container' ? { pointerEvents: 'none' } : undefined,
    data: { isDropTarget: id === dropTarget },
  }));

export function edgesOf(
  { tasks, constraints }: PackageDocument,
  scene: Scene,
  selection: readonly Id[],
): ConstraintElement[] {
  return [...routesOf(scene, constraints)].map(([id, ends]) => {
    const constraint = constraints[id] as Constraint;
    const { from, to } = constraint;
    return {
      id,
      type: 'constraint',
      source: from,
      sourceHandle: handle.id,
      target: to,
      targetHandle: handle.id,
      zIndex: layerOf(scene, scene.get(from)?.parent ?? '', selection) + 1,
      selected: selection.includes(id),
      ariaLabel: `Constraint from ${tasks[from]?.name} to ${tasks[to]?.name}`,
      data: { constraint, ends, isAlternative: tasks[to]?.waitsFor === 'any' },
    };
  });
}
