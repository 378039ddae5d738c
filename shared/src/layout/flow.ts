import {
  type Component,
  graphOf,
  type Id,
  type PackageDocument,
  type Path,
  type Position,
  remembered,
  type Task,
} from '../document/index.ts';
import { arrangeInLanes } from './lanes.ts';
import { columnStep, heightOf, nodeHeight, rowStep, snapped } from './measures.ts';

export const isErrorPath = (flow: Task, { from }: Path): boolean =>
  flow.components[from.component]?.outputs.find(({ name }) => name === from.port)?.isErrorOut === true;

/** A tidy position for every component of a data flow. */
export function arrangeFlow(flow: Task): Map<Id, Position> {
  const graph = graphOf(flow);
  const componentOf = (id: Id): Component => flow.components[id] as Component;
  const paths = graph.order.flatMap((id) =>
    componentOf(id).inputs.flatMap(({ name }) => graph.pathAt('input', { component: id, port: name }) ?? []),
  );
  const place = ({ from }: Path): number =>
    componentOf(from.component).outputs.findIndex(({ name }) => name === from.port);
  const links = paths.map((path) => ({
    from: path.from.component,
    to: path.to.component,
    isMinor: isErrorPath(flow, path),
    rank: place(path),
  }));
  const cells = arrangeInLanes(graph.order, links);

  const heights: number[] = [];
  for (const [id, { row }] of cells) heights[row] = Math.max(heights[row] ?? 0, heightOf(componentOf(id)));
  const tops = [0];
  for (const height of heights) tops.push((tops.at(-1) ?? 0) + (height ?? nodeHeight) + rowStep - nodeHeight);
  return new Map([...cells].map(([id, { lane, row }]) => [id, snapped({ x: lane * columnStep, y: tops[row] ?? 0 })]));
}

const arrangementOf = remembered(arrangeFlow);

/** A component that was written without a position is drawn where `arrangeFlow` would put it. */
export function positionOf({ layout }: PackageDocument, flow: Task, id: Id): Position {
  return layout[id] ?? arrangementOf(flow).get(id) ?? { x: 0, y: 0 };
}
