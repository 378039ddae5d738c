import {
  type Component,
  graphOf,
  type Id,
  type PackageDocument,
  type Path,
  type Position,
  type Task,
} from '../document/index.ts';
import { arrangeBoxes } from './arrange.ts';
import { heightOf, nodeWidth } from './measures.ts';

export const isErrorPath = (flow: Task, { from }: Path): boolean =>
  flow.components[from.component]?.outputs.find(({ name }) => name === from.port)?.isErrorOut === true;

/** A tidy position for every component of a data flow. */
export function arrangeFlow(flow: Task): Map<Id, Position> {
  const graph = graphOf(flow);
  const boxes = graph.order.map(
    (id) => [id, { width: nodeWidth, height: heightOf(flow.components[id] as Component) }] as const,
  );
  const links = graph.order
    .flatMap((id) => graph.pathsAt('output', id))
    .map((path) => ({ from: path.from.component, to: path.to.component, isMinor: isErrorPath(flow, path) }));
  return arrangeBoxes(new Map(boxes), links);
}

const arrangements = new WeakMap<Task, Map<Id, Position>>();

/** A component that was written without a position is drawn where `arrangeFlow` would put it. */
export function positionOf({ layout }: PackageDocument, flow: Task, id: Id): Position {
  if (layout[id]) return layout[id];
  const arranged = arrangements.get(flow) ?? arrangeFlow(flow);
  arrangements.set(flow, arranged);
  return arranged.get(id) ?? { x: 0, y: 0 };
}
