import { type Component, graphOf, type Id, type Position, type Side, type Task } from '@millrace/shared/document';
import { heightOf, isErrorPath, nodeWidth, portSize } from '@millrace/shared/layout';
import type { Edge, Position as FlowFace, Node } from '@xyflow/react';
import { type Box, type PlacedPort, placePorts } from './geometry.ts';

export type ComponentElement = Node<{ readonly ports: readonly PlacedPort[] }, 'component'>;
export type PathElement = Edge<{ readonly label: string; readonly isError: boolean }, 'path'>;

export interface Elements {
  readonly nodes: ComponentElement[];
  readonly edges: PathElement[];
}

/** React Flow puts a handle's id in a CSS selector, where a user's quotes must not go. */
export const handleIdOf = encodeURIComponent;
export const portNameOf = decodeURIComponent;

export const handleTypeOf = (side: Side): 'source' | 'target' => (side === 'output' ? 'source' : 'target');

/** A port's name says something only where there is a choice of ports. */
export const isNameWorthShowing = ({ inputs, outputs }: Component, side: Side): boolean =>
  (side === 'input' ? inputs : outputs.filter(({ isErrorOut }) => !isErrorOut)).length > 1;

const hasSameFields = <Item extends object>(a: Item, b: Item | undefined): b is Item =>
  b !== undefined && (Object.keys(a) as (keyof Item)[]).every((key) => a[key] === b[key]);

function nodeOf(
  id: Id,
  name: string,
  box: Box,
  ports: PlacedPort[],
  selected: boolean,
  earlier?: ComponentElement,
): ComponentElement {
  const { x, y, height } = box;
  const earlierPorts = earlier?.data.ports ?? [];
  const hasSamePorts =
    ports.length === earlierPorts.length && ports.every((port, at) => hasSameFields(port, earlierPorts[at]));
  const data = earlier && hasSamePorts ? earlier.data : { ports };
  const own = { data, selected, height, ariaLabel: name };
  if (earlier?.position.x === x && earlier.position.y === y && hasSameFields<Partial<ComponentElement>>(own, earlier))
    return earlier;
  const handles = ports.map((port) => ({
    id: handleIdOf(port.name),
    type: handleTypeOf(port.side),
    position: port.face as FlowFace,
    x: port.x - portSize / 2,
    y: port.y - portSize / 2,
    width: portSize,
    height: portSize,
  }));
  const measured = { width: nodeWidth, height };
  return { ...own, id, type: 'component', position: { x, y }, width: nodeWidth, measured, handles };
}

function edgesOf(flow: Task, selection: ReadonlySet<Id>): PathElement[] {
  const graph = graphOf(flow);
  return graph.order
    .flatMap((id) => graph.pathsAt('output', id))
    .map((edge) => {
      const { id, from, to } = edge;
      const [source, target] = [from, to].map((end) => flow.components[end.component]) as [Component, Component];
      const isError = isErrorPath(flow, edge);
      const label = isError || isNameWorthShowing(source, 'output') ? from.port : '';
      return {
        id,
        type: 'path',
        source: from.component,
        sourceHandle: handleIdOf(from.port),
        target: to.component,
        targetHandle: handleIdOf(to.port),
        selected: selection.has(id),
        ariaLabel: `Path from ${source.name} to ${target.name}`,
        data: { label, isError },
      };
    });
}

/**
 * What React Flow draws. An element that would look as it did in `earlier` is that same object.
 * During a drag, `moving` names all that has changed, and only those and their neighbours are looked at.
 */
export function elementsOf(
  flow: Task,
  positionOf: (id: Id) => Position,
  selection: ReadonlySet<Id>,
  earlier: Elements,
  moving?: readonly Id[],
): Elements {
  const graph = graphOf(flow);
  const componentOf = (id: Id): Component => flow.components[id] as Component;
  const boxOf = (id: Id): Box => ({ ...positionOf(id), height: heightOf(componentOf(id)) });
  const draw = (id: Id, before?: ComponentElement): ComponentElement =>
    nodeOf(
      id,
      componentOf(id).name,
      boxOf(id),
      placePorts(flow, id, componentOf(id), boxOf),
      selection.has(id),
      before,
    );

  if (moving) {
    const paths = moving.flatMap((id) => [...graph.pathsAt('input', id), ...graph.pathsAt('output', id)]);
    const stirred = new Set([...moving, ...paths.flatMap(({ from, to }) => [from.component, to.component])]);
    return { ...earlier, nodes: earlier.nodes.map((node) => (stirred.has(node.id) ? draw(node.id, node) : node)) };
  }

  const earlierNodes = new Map(earlier.nodes.map((node) => [node.id, node]));
  const earlierEdges = new Map(earlier.edges.map((edge) => [edge.id, edge]));
  const nodes = graph.order.map((id) => draw(id, earlierNodes.get(id)));
  const edges = edgesOf(flow, selection).map((edge) => {
    const before = earlierEdges.get(edge.id);
    const isSame = edge.data && hasSameFields(edge.data, before?.data);
    return isSame && hasSameFields<PathElement>({ ...edge, data: before?.data }, before) ? before : edge;
  });
  const isEveryEdgeSame =
    edges.length === earlier.edges.length && edges.every((edge, at) => edge === earlier.edges[at]);
  return { nodes, edges: isEveryEdgeSame ? earlier.edges : edges };
}
