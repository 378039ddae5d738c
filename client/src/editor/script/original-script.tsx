import { EditorState } from '@codemirror/state';
import { lineNumbers } from '@codemirror/view';
import type { ReactElement } from 'react';
import { EmptyState } from '../../ui/index.ts';
import { CodeEditor } from '../code/code-editor.tsx';
import styles from './script.module.css';

const forReading = [EditorState.readOnly.of(true), lineNumbers()];

/** The C# or Visual Basic of an imported Script Component. */
export function OriginalScript({
  language,
  value,
}: {
  readonly language: string;
  readonly value: string;
}): ReactElement {
  if (value === '') return <EmptyState title="No source">The package did not hold this script's source.</EmptyState>;
  return (
    <section className={styles.editor} aria-label="Original script">
      <span className={styles.hint}>{language}, as it is in SSIS · read-only</span>
      <CodeEditor label="Source" value={value} extensions={forReading} fill onCommit={() => undefined} />
    </section>
  );
}
