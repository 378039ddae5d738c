import type { Id, Position, Task } from '@millrace/shared/document';
import { positionOf } from '@millrace/shared/layout';
import type { NodeChange, OnConnectEnd } from '@xyflow/react';
import { Workflow } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactElement, useMemo, useRef, useState } from 'react';
import { focusPane, openEditor, showPanel, useDesigner, useDocument } from '../state/index.ts';
import { EmptyState } from '../ui/index.ts';
import { attach, fitFlow, moveComponents, type PathEnd, soleComponent, tidyLayout } from './actions.ts';
import { applySelection, Board, nodeAt } from './board.tsx';
import { boundsOf, idsAt } from './bounds.ts';
import { ComponentNode } from './component-node.tsx';
import { useDropping } from './dropping.ts';
import { type Elements, elementsOf, portNameOf } from './elements.ts';
import { PathEdge } from './path-edge.tsx';
import { useViewportFollowing } from './viewport.ts';

const nodeTypes = { component: ComponentNode };
const edgeTypes = { path: PathEdge };
const nothingDragged: ReadonlyMap<Id, Position> = new Map();

const hint = (
  <EmptyState icon={Workflow} title="Start with a source">
    Drag one from the toolbox, or drop a CSV, Excel, Parquet or JSON file here.
  </EmptyState>
);

/** A path may be dropped on a port or anywhere on a component. Every drop is tried, so that a refusal is explained. */
const onConnectEnd: OnConnectEnd = (event, { fromHandle, toHandle }) => {
  if (!fromHandle) return;
  const { clientX, clientY } = 'changedTouches' in event ? (event.changedTouches[0] as Touch) : event;
  const component = toHandle?.nodeId ?? nodeAt(document.elementFromPoint(clientX, clientY));
  if (component === undefined || (component === fromHandle.nodeId && toHandle?.type === fromHandle.type)) return;
  const port = toHandle?.id && toHandle.type !== fromHandle.type ? portNameOf(toHandle.id) : undefined;
  const start: PathEnd = { component: fromHandle.nodeId, port: portNameOf(fromHandle.id ?? '') };
  if (fromHandle.type === 'source') attach(start, { component, port });
  else attach({ component, port }, start);
};

function onNodeClick(_: MouseEvent, { id }: { id: Id }): void {
  const { editing, selection } = useDesigner.getState();
  if (editing !== undefined && editing !== id && selection.length === 1 && selection[0] === id) openEditor(id);
}

function onKeyDown({ key, target, ctrlKey, metaKey }: KeyboardEvent): void {
  const id = target instanceof HTMLInputElement ? undefined : nodeAt(target);
  if (key !== 'Enter' || ctrlKey || metaKey || id === undefined) return;
  openEditor(id);
  focusPane('editor');
}

const onNodeDoubleClick = (_: MouseEvent, { id }: { id: Id }): void => openEditor(id);
const onEdgeDoubleClick = (): void => showPanel('preview');

/** Only a view: what React Flow reports becomes commands, and all that it keeps is a drag in progress. */
export function Canvas({ flow }: { readonly flow: Task }): ReactElement {
  const document = useDocument();
  const selection = useDesigner((state) => state.selection);
  const [dragged, setDragged] = useState(nothingDragged);
  const drawn = useRef<Elements>({ nodes: [], edges: [] });
  const { nodes, edges } = useMemo(() => {
    const position = (id: Id): Position => dragged.get(id) ?? positionOf(document, flow, id);
    drawn.current = elementsOf(flow, position, new Set(selection), drawn.current);
    return drawn.current;
  }, [document, flow, dragged, selection]);
  const dropping = useDropping();
  useViewportFollowing({ selected: useDesigner(soleComponent), boundsOf, idsAt });

  function onNodesChange(changes: Iterable<NodeChange>): void {
    applySelection(changes);
    const moves = [...changes].filter((change) => change.type === 'position');
    const positions = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])));
    if (moves.some(({ dragging }) => dragging)) setDragged(positions);
    else if (moves.length > 0) {
      moveComponents(positions, dragged.size > 0 ? undefined : `nudge ${selection}`);
      setDragged(nothingDragged);
    }
  }

  return (
    <Board
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      hint={hint}
      onFit={fitFlow}
      onTidy={tidyLayout}
      onNodesChange={onNodesChange}
      onConnectEnd={onConnectEnd}
      onNodeClick={onNodeClick}
      onNodeDoubleClick={onNodeDoubleClick}
      onEdgeDoubleClick={onEdgeDoubleClick}
      onKeyDown={onKeyDown}
      {...dropping}
    />
  );
}
