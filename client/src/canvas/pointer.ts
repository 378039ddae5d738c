import { graphOf, type Position, type Side } from '@millrace/shared/document';
import { columnStep, nodeHeight, nodeWidth, positionOf, rowStep } from '@millrace/shared/layout';
import type { OnConnectEnd, OnNodeDrag } from '@xyflow/react';
import type { MouseEvent as ReactMouseEvent } from 'react';
import { shownFlow, useDesigner } from '../state/index.ts';
import { toast } from '../ui/index.ts';
import { attach, freePorts, type PathEnd, portAt } from './actions.ts';
import { aimAt } from './drop-target.ts';
import { portNameOf } from './elements.ts';
import { pointOf } from './gestures.ts';
import { openPicker } from './picker.tsx';
import { cardPositionAt, isEmptyCanvas } from './spot.ts';

/** A drop beside a component, or nearly in line with it, is put in line, and far enough for the path's label. */
function linedUp({ x, y }: Position, origin: Position): Position {
  const beyond = (offset: number, least: number): number =>
    offset < 0 ? Math.min(offset, -least) : Math.max(offset, least);
  if (Math.abs(y - origin.y) < nodeHeight) return { x: origin.x + beyond(x - origin.x, columnStep), y: origin.y };
  return Math.abs(x - origin.x) < nodeWidth / 3
    ? { x: origin.x, y: origin.y + beyond(y - origin.y, rowStep) }
    : { x, y };
}

function pickAtEnd(end: PathEnd, side: Side, point: Position): void {
  const state = useDesigner.getState();
  const flow = shownFlow(state);
  if (!flow) return;
  const port = portAt(flow, end, side);
  if (!freePorts(flow, end.component, side).includes(port)) {
    toast(`${port} already has a path. Drop a component on the path to insert it there.`, { kind: 'error' });
    return;
  }
  const position = linedUp(cardPositionAt(point), positionOf(state.history.present, flow, end.component));
  openPicker({ position, port: { side, component: end.component, port } }, point);
}

/**
 * A path may be dropped on a port or anywhere on a component. Every drop is tried, so that a refusal is explained.
 * On the empty canvas, it asks what should come there.
 */
export const onConnectEnd: OnConnectEnd = (event, { fromHandle, toHandle }) => {
  if (!fromHandle) return;
  const point = pointOf(event);
  const under = document.elementFromPoint(point.x, point.y);
  const start: PathEnd = { component: fromHandle.nodeId, port: portNameOf(fromHandle.id ?? '') };
  const component = toHandle?.nodeId ?? under?.closest<HTMLElement>('.react-flow__node')?.dataset.id;
  if (component === undefined) {
    if (isEmptyCanvas(under)) pickAtEnd(start, fromHandle.type === 'source' ? 'output' : 'input', point);
    return;
  }
  if (component === fromHandle.nodeId && toHandle?.type === fromHandle.type) return;
  const port = toHandle?.id && toHandle.type !== fromHandle.type ? portNameOf(toHandle.id) : undefined;
  if (fromHandle.type === 'source') attach(start, { component, port });
  else attach({ component, port }, start);
};

/** A transform that has no paths yet can be dragged onto one. */
export const onNodeDrag: OnNodeDrag = (event, { id }, dragged) => {
  const state = useDesigner.getState();
  const flow = shownFlow(state);
  if (!flow || dragged.length > 1 || state.analysis.components.get(id)?.definition.role !== 'transform') return;
  if (graphOf(flow).pathsAt('input', id).length + graphOf(flow).pathsAt('output', id).length > 0) return;
  const card = document.querySelector(`.react-flow__node[data-id="${CSS.escape(id)}"]`)?.getBoundingClientRect();
  aimAt(pointOf(event), ...(card ? [{ x: card.x + card.width / 2, y: card.y + card.height / 2 }] : []));
};

export function onDoubleClick(event: ReactMouseEvent): void {
  const point = pointOf(event);
  if (isEmptyCanvas(event.target)) openPicker({ position: cardPositionAt(point) }, point);
}
