import type { Id, PackageDocument, Position, Task } from '@millrace/shared/document';
import { positionOf } from '@millrace/shared/layout';
import type { NodeChange } from '@xyflow/react';
import { Workflow } from 'lucide-react';
import { type ReactElement, useCallback, useMemo, useRef, useState } from 'react';
import { edit, openEditor, showPanel, useDesigner, useDocument } from '../state/index.ts';
import { EmptyState } from '../ui/index.ts';
import { moveNodes, soleComponent, tidyLayout } from './actions.ts';
import { insertOnPath } from './adding.ts';
import { applySelection, Board } from './board.tsx';
import { boundsOf, idsAt } from './bounds.ts';
import { ComponentNode } from './component-node.tsx';
import { takeDropTarget } from './drop-target.ts';
import { dropHandlers } from './dropping.ts';
import { type Elements, elementsOf } from './elements.ts';
import { movesIn, nothingDragged, type Positions } from './gestures.ts';
import { NoteNode } from './note-node.tsx';
import { noteElementOf, notesIn } from './notes.ts';
import { PathEdge } from './path-edge.tsx';
import { onConnectEnd, onDoubleClick, onNodeDrag } from './pointer.ts';
import { useViewportFollowing } from './viewport.ts';

const nodeTypes = { component: ComponentNode, note: NoteNode };
const edgeTypes = { path: PathEdge };

const hint = (
  <EmptyState icon={Workflow} title="Start with a source">
    Drag one from the toolbox, double-click to choose one, or drop a CSV, Excel, Parquet or JSON file here.
  </EmptyState>
);

function openComponent(id: Id): void {
  if (useDesigner.getState().analysis.components.has(id)) openEditor(id);
}

const onEdgeDoubleClick = (): void => showPanel('preview');

function endDrag(positions: Positions): void {
  const [path, [id]] = [takeDropTarget(), positions.keys()];
  if (path === undefined || id === undefined) moveNodes(positions);
  else edit((transaction) => insertOnPath(transaction, useDesigner.getState().flowId, path, id));
}

/** The positions of what is being dragged, which reach the document only when it is let go. */
function useDragging(): [Positions, (changes: Iterable<NodeChange>) => void] {
  const [dragged, setDragged] = useState(nothingDragged);
  const isDragging = useRef(false);
  const onNodesChange = useCallback((changes: Iterable<NodeChange>) => {
    applySelection(changes);
    const moves = movesIn(changes);
    if (!moves) return;
    const { positions, isHeld } = moves;
    const wasDragging = isDragging.current;
    isDragging.current = isHeld;
    setDragged(isHeld ? positions : nothingDragged);
    if (isHeld) return;
    if (wasDragging) endDrag(positions);
    else moveNodes(positions, `nudge ${[...positions.keys()]}`);
  }, []);
  return [dragged, onNodesChange];
}

/** The elements last drawn, with what they were drawn from. */
type Drawn = Elements & { readonly document?: PackageDocument; readonly selection?: readonly Id[] };

/** Only a view: what React Flow reports becomes commands, and all that it keeps is a drag in progress. */
export function Canvas({ flow }: { readonly flow: Task }): ReactElement {
  const document = useDocument();
  const flowId = useDesigner((state) => state.flowId);
  const selection = useDesigner((state) => state.selection);
  const [dragged, onNodesChange] = useDragging();
  const drawn = useRef<Drawn>({ nodes: [], edges: [] });
  const { nodes, edges } = useMemo(() => {
    const selected = new Set(selection);
    const position = (id: Id): Position => dragged.get(id) ?? positionOf(document, flow, id);
    const isOnlyDrag = dragged.size > 0 && drawn.current.document === document && drawn.current.selection === selection;
    const elements = elementsOf(flow, position, selected, drawn.current, isOnlyDrag ? [...dragged.keys()] : undefined);
    drawn.current = { ...elements, document, selection };
    const notes = notesIn(document, flowId).map((id) => noteElementOf(document, id, selected.has(id), dragged.get(id)));
    return { nodes: [...notes, ...elements.nodes], edges: elements.edges };
  }, [document, flow, flowId, dragged, selection]);
  useViewportFollowing({ selected: useDesigner(soleComponent), boundsOf, idsAt });

  return (
    <Board
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      hint={hint}
      onOpen={openComponent}
      onTidy={tidyLayout}
      onNodesChange={onNodesChange}
      onNodeDrag={onNodeDrag}
      onConnectEnd={onConnectEnd}
      onEdgeDoubleClick={onEdgeDoubleClick}
      onDoubleClick={onDoubleClick}
      {...dropHandlers}
    />
  );
}
