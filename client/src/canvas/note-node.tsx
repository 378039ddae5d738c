import type { Id } from '@millrace/shared/document';
import { gridStep, type Size } from '@millrace/shared/layout';
import { type NodeProps, NodeResizeControl } from '@xyflow/react';
import clsx from 'clsx';
import { type KeyboardEvent, memo, type ReactNode, useState } from 'react';
import { edit, useDesigner } from '../state/index.ts';
import { takeFocus } from './name-input.tsx';
import styles from './note.module.css';
import { type NoteElement, noteBox } from './notes.ts';

/** A note grows to hold its text, and goes when it has none. */
function finishTyping(id: Id, { value: text, scrollHeight }: HTMLTextAreaElement): void {
  useDesigner.setState({ renaming: undefined });
  edit((transaction) => {
    const note = transaction.document.notes[id];
    if (!note || note.text === text) return;
    if (text.trim() === '') return transaction.removeNote(id);
    const box = noteBox(transaction.document, id);
    transaction.putNote({ ...note, text }, id);
    transaction.place(id, { ...box, height: Math.max(box.height, Math.ceil(scrollHeight / gridStep) * gridStep) });
  });
}

function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Escape' && (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing)) return;
  event.preventDefault();
  event.currentTarget.closest<HTMLElement>('.react-flow__node')?.focus();
}

export const NoteNode = memo(function NoteNode({ id, selected }: NodeProps<NoteElement>): ReactNode {
  const text = useDesigner((state) => state.history.present.notes[id]?.text);
  const isTyping = useDesigner((state) => state.renaming === id);
  const [stretched, setStretched] = useState<Size>();

  function resize({ width, height }: Size): void {
    edit((transaction) => transaction.place(id, { ...noteBox(transaction.document, id), width, height }));
    setStretched(undefined);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: from the keyboard, F2 does the same
    <div
      className={clsx(styles.note, selected && styles.selected)}
      style={stretched}
      onDoubleClick={() => useDesigner.setState({ renaming: id })}
    >
      {isTyping ? (
        <textarea
          ref={takeFocus}
          className={clsx(styles.text, styles.typing, 'nodrag')}
          aria-label="Note"
          defaultValue={text}
          onBlur={({ target }) => finishTyping(id, target)}
          onKeyDown={onKeyDown}
        />
      ) : (
        <p className={styles.text}>{text}</p>
      )}
      {selected && !isTyping && (
        <NodeResizeControl
          className={styles.grip}
          minWidth={96}
          minHeight={32}
          onResize={(_, { width, height }) => setStretched({ width, height })}
          onResizeEnd={(_, size) => resize(size)}
        />
      )}
    </div>
  );
});
