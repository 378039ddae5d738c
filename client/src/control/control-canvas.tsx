import type { Place } from '@millrace/shared/analysis';
import { eventOf, type Id, type Position, type Task } from '@millrace/shared/document';
import { boundsAround, nodeHeight, nodeWidth, type Rect, sceneOf } from '@millrace/shared/layout';
import { eventMeanings } from '@millrace/shared/tasks';
import { ConnectionMode, type NodeChange, type OnConnectEnd, SelectionMode, useReactFlow } from '@xyflow/react';
import { Network, Zap } from 'lucide-react';
import { type DragEvent, type ReactElement, useMemo, useState } from 'react';
import {
  applySelection,
  Board,
  dataTypes,
  followClick,
  movesIn,
  NoteNode,
  nothingDragged,
  type Pointing,
  pointOf,
  useViewportFollowing,
} from '../canvas/index.ts';
import { focusPane, useDesigner, useDocument } from '../state/index.ts';
import { EmptyState } from '../ui/index.ts';
import { addTask, drop, enter, join, nudge, presentScene, soleTask, tidyTasks } from './actions.ts';
import { ConstraintEdge } from './constraint-edge.tsx';
import { edgesOf, nodesOf, type ShapeElement } from './elements.ts';
import { routesOf } from './routes.ts';
import { containerAt, shapesAt, withOffsets } from './scene.ts';
import { TaskNode } from './task-node.tsx';

const nodeTypes = { task: TaskNode, container: TaskNode, note: NoteNode };
const edgeTypes = { constraint: ConstraintEdge };

const Hint = ({ handler }: { readonly handler: Task | undefined }): ReactElement =>
  handler ? (
    <EmptyState icon={Zap} title={`What is to happen when ${eventMeanings[eventOf(handler)]}?`}>
      Drag a task from the toolbox. The Variables panel lists what the event tells it.
    </EmptyState>
  ) : (
    <EmptyState icon={Network} title="Start with a task">
      Drag a Data Flow, or another task, from the toolbox.
    </EmptyState>
  );

/** Of a tall container, the part that must be in view is its top. */
const tallestShown = 320;

/** The rectangle around all, or around these tasks and constraints. */
function boundsOf(ids?: readonly (Id | undefined)[]): Rect | undefined {
  const scene = presentScene();
  if (!ids) return boundsAround([...scene.values()]);
  const routes = routesOf(scene, useDesigner.getState().history.present.constraints);
  const rectsOf = (id: Id = ''): Rect[] => {
    const shape = scene.get(id);
    if (shape) return [{ ...shape, height: Math.min(shape.height, tallestShown) }];
    const around = ({ x, y }: Position): Rect => ({
      x: x - nodeWidth / 2,
      y: y - nodeHeight,
      width: nodeWidth,
      height: 2 * nodeHeight,
    });
    return routes.get(id)?.map(around) ?? [];
  };
  return boundsAround(ids.flatMap((id) => rectsOf(id)));
}

const idsAt = ({ constraint, task }: Place): (Id | undefined)[] => [constraint ?? task];

/** The canvas of tasks. Like that of a data flow, it keeps nothing but a drag in progress. */
export function ControlCanvas(): ReactElement {
  const document = useDocument();
  const selection = useDesigner((state) => state.selection);
  const handlerId = useDesigner((state) => state.handlerId);
  const { screenToFlowPosition } = useReactFlow();
  const [dragged, setDragged] = useState(nothingDragged);
  const [dropTarget, setDropTarget] = useState<Id>();
  const scene = useMemo(() => withOffsets(sceneOf(document, handlerId), dragged), [document, handlerId, dragged]);
  const nodes = useMemo(
    () => nodesOf(document, scene, selection, dropTarget),
    [document, scene, selection, dropTarget],
  );
  const edges = useMemo(() => edgesOf(document, scene, selection), [document, scene, selection]);
  // A constraint is followed only once it is edited, or it would slide away between the clicks of a double click.
  useViewportFollowing({ selected: useDesigner((state) => soleTask(state) ?? state.editing), boundsOf, idsAt });

  const spotOf = (event: Pointing): Position => screenToFlowPosition(pointOf(event));
  const aim = (event: Pointing): void => setDropTarget(containerAt(scene, spotOf(event), [...dragged.keys()])?.id);

  function onNodesChange(changes: Iterable<NodeChange>): void {
    applySelection(changes);
    const moves = movesIn(changes);
    if (moves?.isHeld) setDragged(moves.positions);
    else if (moves && dragged.size === 0) nudge(moves.positions);
  }

  function onNodeDragStop(event: Pointing, _: ShapeElement, carried: ShapeElement[]): void {
    const moved = withOffsets(scene, new Map(carried.map(({ id, position }) => [id, position])));
    const shapes = carried.flatMap(({ id }) => moved.get(id) ?? []);
    if (dragged.size > 0) drop(shapes, spotOf(event));
    setDragged(nothingDragged);
    setDropTarget(undefined);
  }

  /** A drop within a container means the container, unless the constraint starts there too. */
  const onConnectEnd: OnConnectEnd = (event, { fromNode, toNode }) => {
    const under = shapesAt(scene, spotOf(event)).filter(({ type }) => type !== 'note');
    const sibling = under.find(({ parent }) => parent === fromNode?.parentId);
    const to = sibling?.id ?? toNode?.id ?? under.find(({ id }) => id !== fromNode?.parentId)?.id;
    if (fromNode && to !== undefined && to !== fromNode.id) join(fromNode.id, to);
  };

  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes(dataTypes.task)) return;
    event.preventDefault();
    aim(event);
  }

  function onDrop(event: DragEvent): void {
    const kind = event.dataTransfer.getData(dataTypes.task);
    if (!kind) return;
    setDropTarget(undefined);
    addTask(kind, spotOf(event));
    focusPane('canvas');
  }

  return (
    <Board
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      hint={<Hint handler={document.tasks[handlerId ?? '']} />}
      zIndexMode="manual"
      // A box drawn within a container would otherwise select the container too.
      selectionMode={SelectionMode.Full}
      connectionMode={ConnectionMode.Loose}
      onOpen={enter}
      onTidy={tidyTasks}
      onNodesChange={onNodesChange}
      onNodeDrag={aim}
      onNodeDragStop={onNodeDragStop}
      onConnectEnd={onConnectEnd}
      onEdgeClick={followClick}
      onEdgeDoubleClick={(_, { id }) => enter(id)}
      onDragOver={onDragOver}
      onDragLeave={() => setDropTarget(undefined)}
      onDrop={onDrop}
    />
  );
}
