import type { Id } from '@millrace/shared/document';
import { gridStep } from '@millrace/shared/layout';
import {
  Background,
  ConnectionLineType,
  type Edge,
  type EdgeChange,
  type Node,
  type NodeChange,
  ReactFlow,
  type ReactFlowProps,
  SelectionMode,
} from '@xyflow/react';
import clsx from 'clsx';
import type { MouseEvent, ReactElement, ReactNode } from 'react';
import { LineageOverlay } from '../lineage/index.ts';
import { select, shownRun, useDesigner, useRuns } from '../state/index.ts';
import styles from './canvas.module.css';
import { CanvasControls } from './controls.tsx';
import { followClick, openOnEnter } from './gestures.ts';
import { Minimap } from './minimap.tsx';
import { useSpot } from './spot.ts';
import { minZoom } from './viewport.ts';

const snapGrid: [number, number] = [gridStep, gridStep];
const addingKeys = ['Shift', 'Control', 'Meta'];
const dots = <Background gap={3 * gridStep} size={2} color="var(--border-strong)" />;

export function applySelection(changes: Iterable<NodeChange | EdgeChange>): void {
  const picks = [...changes].filter((change) => change.type === 'select');
  if (picks.length === 0) return;
  const selection = new Set(useDesigner.getState().selection);
  for (const { id, selected } of picks) selection[selected ? 'add' : 'delete'](id);
  select([...selection]);
}

function selectForMenu(_: MouseEvent, { id }: { id: Id }): void {
  if (!useDesigner.getState().selection.includes(id)) select([id]);
}

const clearSelection = (): void => select([]);

interface BoardProps<Box extends Node, Line extends Edge> extends ReactFlowProps<Box, Line> {
  readonly nodes: Box[];
  /** Shown while there are no nodes. */
  readonly hint: ReactNode;
  /** A double click on a node, or Enter on a node or a line. */
  onOpen(id: Id): void;
  onTidy(): void;
}

/** React Flow with the look and the manners that the data flow and the control flow share. */
export function Board<Box extends Node, Line extends Edge>(props: BoardProps<Box, Line>): ReactElement {
  const { hint, onOpen, onTidy, children, ...rest } = props;
  const onPointerDownCapture = useSpot();
  const isRunShown = useRuns((runs) => shownRun(runs) !== undefined);
  return (
    <>
      <ReactFlow
        className={styles.flow}
        onPointerDownCapture={onPointerDownCapture}
        onEdgesChange={applySelection}
        onNodeClick={followClick}
        onNodeDoubleClick={(_, { id, type }) => type !== 'note' && onOpen(id)}
        onKeyDown={(event) => openOnEnter(event, onOpen)}
        onNodeContextMenu={selectForMenu}
        onEdgeContextMenu={selectForMenu}
        onPaneContextMenu={clearSelection}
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
        // A raised path would cover the port at its other end.
        elevateEdgesOnSelect={false}
        {...rest}
      >
        {dots}
        {rest.nodes.length === 0 && <div className={styles.hint}>{hint}</div>}
        <CanvasControls onTidy={onTidy} />
        <Minimap />
        {children}
      </ReactFlow>
      <div className={clsx(styles.overlay, isRunShown && styles.belowRun)}>
        <LineageOverlay />
      </div>
    </>
  );
}
