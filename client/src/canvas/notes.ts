import type { Id, PackageDocument, Position } from '@millrace/shared/document';
import { nodeWidth } from '@millrace/shared/layout';
import type { Node, Rect } from '@xyflow/react';
import { edit, useDesigner } from '../state/index.ts';
import { chosenSpot } from './spot.ts';

export type NoteElement = Node<Record<string, never>, 'note'>;

export const notesIn = ({ notes }: PackageDocument, parent: Id): Id[] =>
  Object.keys(notes).filter((id) => notes[id]?.parent === parent);

export const noteBox = ({ layout }: PackageDocument, id: Id): Rect => ({
  x: 0,
  y: 0,
  width: nodeWidth,
  height: 56,
  ...layout[id],
});

const noData = {};

export function noteElementOf(document: PackageDocument, id: Id, selected: boolean, position?: Position): NoteElement {
  const { x, y, ...size } = noteBox(document, id);
  const ariaLabel = `Note: ${document.notes[id]?.text.slice(0, 80)}`;
  return {
    id,
    type: 'note',
    data: noData,
    position: position ?? { x, y },
    ...size,
    measured: size,
    selected,
    ariaLabel,
  };
}

/** It is ready to be typed in. */
export function addNote(parent: Id): void {
  const added = edit((transaction) => {
    const id = transaction.putNote({ text: 'Note', parent });
    transaction.place(id, chosenSpot());
    return id;
  });
  if (added) useDesigner.setState({ selection: [added.result], renaming: added.result });
}
