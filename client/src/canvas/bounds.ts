import type { Place } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import { boundsAround, heightOf, nodeWidth, positionOf } from '@millrace/shared/layout';
import type { Rect } from '@xyflow/react';
import { shownFlow, useDesigner } from '../state/index.ts';
import { noteBox, notesIn } from './notes.ts';

/** Of every component and note on the canvas. */
export function shownBoxes(): Map<Id, Rect> {
  const state = useDesigner.getState();
  const [document, flow] = [state.history.present, shownFlow(state)];
  if (!flow) return new Map();
  return new Map([
    ...Object.entries(flow.components).map(([id, component]): [Id, Rect] => [
      id,
      { ...positionOf(document, flow, id), width: nodeWidth, height: heightOf(component) },
    ]),
    ...notesIn(document, state.flowId).map((id): [Id, Rect] => [id, noteBox(document, id)]),
  ]);
}

/** The rectangle around these components and notes, or around all. */
export function boundsOf(ids?: readonly (Id | undefined)[]): Rect | undefined {
  return boundsAround([...shownBoxes()].flatMap(([id, box]) => (!ids || ids.includes(id) ? [box] : [])));
}

export function idsAt({ component, path }: Place): (Id | undefined)[] {
  const ends = shownFlow(useDesigner.getState())?.paths[path ?? ''];
  return [component, ends?.from.component, ends?.to.component];
}
