import dagre from '@dagrejs/dagre';
import { graphOf, type Id, type PackageDocument, type Position, type Task } from '@millrace/shared/document';
import { columnStep, heightOf, isErrorPath, nodeWidth, rowStep, snapped } from './geometry.ts';

/** A tidy position for every component, with rows flowing downwards. */
export function arrange(flow: Task): Map<Id, Position> {
  const drawing = new dagre.graphlib.Graph().setGraph({ nodesep: columnStep - nodeWidth, ranksep: 60 });
  const graph = graphOf(flow);
  for (const [id, component] of Object.entries(flow.components)) {
    drawing.setNode(id, { width: nodeWidth, height: heightOf(component) });
  }
  for (const edge of graph.order.flatMap((id) => graph.pathsAt('output', id))) {
    drawing.setEdge(edge.from.component, edge.to.component, { weight: isErrorPath(flow, edge) ? 1 : 4 });
  }
  dagre.layout(drawing);
  return new Map(
    graph.order.map((id) => {
      const { x = 0, y = 0, height } = drawing.node(id);
      return [id, snapped({ x: x - nodeWidth / 2, y: y - height / 2 })];
    }),
  );
}

const arrangements = new WeakMap<Task, Map<Id, Position>>();

/** A component that was written without a position is drawn where `arrange` would put it. */
export function positionOf({ layout }: PackageDocument, flow: Task, id: Id): Position {
  if (layout[id]) return layout[id];
  const arranged = arrangements.get(flow) ?? arrange(flow);
  arrangements.set(flow, arranged);
  return arranged.get(id) ?? { x: 0, y: 0 };
}

/** The first place, from `wanted` rightwards, that no component covers. */
export function freePosition(document: PackageDocument, flow: Task, wanted: Position): Position {
  const isCovered = Object.keys(flow.components).some((id) => {
    const { x, y } = positionOf(document, flow, id);
    return Math.abs(x - wanted.x) < nodeWidth + 24 && Math.abs(y - wanted.y) < rowStep - 32;
  });
  return isCovered ? freePosition(document, flow, { x: wanted.x + columnStep, y: wanted.y }) : wanted;
}
