import dagre from '@dagrejs/dagre';
import type { Id, Position } from '../document/index.ts';
import { columnStep, nodeHeight, nodeWidth, rowStep, type Size, snapped } from './measures.ts';

interface Link {
  readonly from: Id;
  readonly to: Id;
}

/** The top left corner of every box, with links running downwards. The same boxes and links give the same result. */
export function arrangeBoxes(boxes: ReadonlyMap<Id, Size>, links: readonly Link[]): Map<Id, Position> {
  const drawing = new dagre.graphlib.Graph().setGraph({
    nodesep: columnStep - nodeWidth,
    ranksep: rowStep - nodeHeight,
  });
  for (const [id, { width, height }] of boxes) drawing.setNode(id, { width, height });
  for (const { from, to } of links) {
    if (boxes.has(from) && boxes.has(to)) drawing.setEdge(from, to, {});
  }
  dagre.layout(drawing);
  return new Map(
    [...boxes].map(([id, { width, height }]) => {
      const { x = 0, y = 0 } = drawing.node(id);
      return [id, snapped({ x: x - width / 2, y: y - height / 2 })];
    }),
  );
}
