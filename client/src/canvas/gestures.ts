import type { Id, Position } from '@millrace/shared/document';
import type { NodeChange } from '@xyflow/react';
import type { KeyboardEvent, MouseEvent } from 'react';
import { focusPane, openEditor, useDesigner } from '../state/index.ts';

// What the data flow and the control flow make of the same gestures.

export type Pointing = Pick<MouseEvent, 'clientX' | 'clientY'> | TouchEvent;

/** In the window. */
export function pointOf(event: Pointing): Position {
  const { clientX, clientY } = 'changedTouches' in event ? (event.changedTouches[0] as Touch) : event;
  return { x: clientX, y: clientY };
}

export type Positions = ReadonlyMap<Id, Position>;

export const nothingDragged: Positions = new Map();

/** Where these changes put nodes, and whether the pointer still holds them. */
export function movesIn(changes: Iterable<NodeChange>): { positions: Positions; isHeld: boolean } | undefined {
  const moves = [...changes].filter((change) => change.type === 'position');
  if (moves.length === 0) return undefined;
  return {
    positions: new Map(moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : []))),
    isHeld: moves.some(({ dragging }) => dragging),
  };
}

const isNote = (id: Id): boolean => id in useDesigner.getState().history.present.notes;

/** An open editor follows the selection. */
export function followClick(_: MouseEvent, { id }: { id: Id }): void {
  const { editing, selection } = useDesigner.getState();
  const isSole = selection.length === 1 && selection[0] === id;
  if (editing !== undefined && editing !== id && isSole && !isNote(id)) openEditor(id);
}

/** Enter on a note starts typing in it. On any other node or line, it does what `open` does. */
export function openOnEnter(event: KeyboardEvent, open: (id: Id) => void): void {
  const { key, target, ctrlKey, metaKey } = event;
  const id = target instanceof HTMLElement || target instanceof SVGElement ? target.dataset.id : undefined;
  if (key !== 'Enter' || ctrlKey || metaKey || id === undefined) return;
  event.preventDefault();
  if (isNote(id)) useDesigner.setState({ renaming: id });
  else open(id);
  if (useDesigner.getState().editing === id) focusPane('editor');
}
