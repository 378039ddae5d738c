import type { Id, Position, Task } from '@millrace/shared/document';
import { gridStep, positionOf } from '@millrace/shared/layout';
import {
  Background,
  ConnectionLineType,
  type EdgeChange,
  type NodeChange,
  type OnConnectEnd,
  ReactFlow,
  SelectionMode,
} from '@xyflow/react';
import { Workflow } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactElement, useMemo, useRef, useState } from 'react';
import { focusPane, openEditor, select, showPanel, useDesigner, useDocument } from '../state/index.ts';
import { EmptyState } from '../ui/index.ts';
import { attach, moveComponents, type PathEnd } from './actions.ts';
import styles from './canvas.module.css';
import { ComponentNode } from './component-node.tsx';
import { CanvasControls } from './controls.tsx';
import { useDropping } from './dropping.ts';
import { type Elements, elementsOf, portNameOf } from './elements.ts';
import { PathEdge } from './path-edge.tsx';
import { minZoom, useViewportFollowing } from './viewport.ts';

const nodeTypes = { component: ComponentNode };
const edgeTypes = { path: PathEdge };
const snapGrid: [number, number] = [gridStep, gridStep];
const addingKeys = ['Shift', 'Control', 'Meta'];
const nothingDragged: ReadonlyMap<Id, Position> = new Map();

const componentAt = (element: EventTarget | null): Id | undefined =>
  element instanceof Element ? element.closest<HTMLElement>('.react-flow__node')?.dataset.id : undefined;

function applySelection(changes: Iterable<NodeChange | EdgeChange>): void {
  const picks = [...changes].filter((change) => change.type === 'select');
  if (picks.length === 0) return;
  const selection = new Set(useDesigner.getState().selection);
  for (const { id, selected } of picks) selection[selected ? 'add' : 'delete'](id);
  select([...selection]);
}

/** A path may be dropped on a port or anywhere on a component. Every drop is tried, so that a refusal is explained. */
const onConnectEnd: OnConnectEnd = (event, { fromHandle, toHandle }) => {
  if (!fromHandle) return;
  const { clientX, clientY } = 'changedTouches' in event ? (event.changedTouches[0] as Touch) : event;
  const component = toHandle?.nodeId ?? componentAt(document.elementFromPoint(clientX, clientY));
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

function selectForMenu(_: MouseEvent, { id }: { id: Id }): void {
  if (!useDesigner.getState().selection.includes(id)) select([id]);
}

function onKeyDown({ key, target, ctrlKey, metaKey }: KeyboardEvent): void {
  const id = target instanceof HTMLInputElement ? undefined : componentAt(target);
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
  useViewportFollowing();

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
    <ReactFlow
      className={styles.flow}
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      onNodesChange={onNodesChange}
      onEdgesChange={applySelection}
      onConnectEnd={onConnectEnd}
      onNodeClick={onNodeClick}
      onNodeDoubleClick={onNodeDoubleClick}
      onEdgeDoubleClick={onEdgeDoubleClick}
      onNodeContextMenu={selectForMenu}
      onEdgeContextMenu={selectForMenu}
      onKeyDown={onKeyDown}
      {...dropping}
      connectionLineType={ConnectionLineType.SmoothStep}
      connectOnClick={false}
      deleteKeyCode={null}
      multiSelectionKeyCode={addingKeys}
      selectionMode={SelectionMode.Partial}
      snapToGrid
      snapGrid={snapGrid}
      minZoom={minZoom}
      maxZoom={1.75}
      zoomOnDoubleClick={false}
      panOnScroll
      elevateEdgesOnSelect={false}
    >
      <Background gap={3 * gridStep} size={2} color="var(--border-strong)" />
      {nodes.length === 0 && (
        <div className={styles.hint}>
          <EmptyState icon={Workflow} title="Start with a source">
            Drag one from the toolbox, or drop a CSV, Excel, Parquet or JSON file here.
          </EmptyState>
        </div>
      )}
      <CanvasControls />
    </ReactFlow>
  );
}
