import type { Place } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import { heightOf, nodeWidth, positionOf } from '@millrace/shared/layout';
import type { Rect } from '@xyflow/react';
import { shownFlow, useDesigner } from '../state/index.ts';

/** The rectangle around these components, or around all. */
export function boundsOf(ids?: readonly (Id | undefined)[]): Rect | undefined {
  const state = useDesigner.getState();
  const flow = shownFlow(state);
  const boxes = Object.entries(flow?.components ?? {}).flatMap(([id, component]) =>
    flow && (ids?.includes(id) ?? true)
      ? [{ ...positionOf(state.history.present, flow, id), width: nodeWidth, height: heightOf(component) }]
      : [],
  );
  if (boxes.length === 0) return undefined;
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

export function idsAt({ component, path }: Place): (Id | undefined)[] {
  const ends = shownFlow(useDesigner.getState())?.paths[path ?? ''];
  return [component, ends?.from.component, ends?.to.component];
}
