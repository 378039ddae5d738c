import type { Id, Position } from '@millrace/shared/document';
import { create } from 'zustand';

/** The path that would take what is being dragged. */
export const useDropTarget = create<{ readonly path?: Id }>(() => ({}));

/** Marks the path under the first of these points of the window that has one. */
export function aimAt(...points: readonly Position[]): void {
  const under = points.flatMap(({ x, y }) => document.elementsFromPoint(x, y));
  const path = under.map((element) => element.closest<SVGElement>('.react-flow__edge')?.dataset.id).find(Boolean);
  if (path !== useDropTarget.getState().path) useDropTarget.setState({ path });
}

export function takeDropTarget(): Id | undefined {
  const { path } = useDropTarget.getState();
  aimAt();
  return path;
}
