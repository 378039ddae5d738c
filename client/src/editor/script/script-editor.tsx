import { EditorView } from '@codemirror/view';
import type { ComponentAnalysis, Place } from '@millrace/shared/analysis';
import { type ScriptView, scriptDeclarations } from '@millrace/shared/components/script';
import clsx from 'clsx';
import { Maximize2, Minimize2 } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import { Button } from '../../ui/index.ts';
import { CodeEditor } from '../code/code-editor.tsx';
import { useEditing } from '../context.ts';
import { type InputColumns, inputColumnsOf } from './input-columns.ts';
import { scriptLanguage } from './language.ts';
import styles from './script.module.css';

export interface ScriptEditorProps {
  readonly analysis: ComponentAnalysis;
  readonly value: string;
  /** Is selected and scrolled to, each time it is a new object. */
  readonly span?: Place['span'];
  onChange(value: string): void;
}

export function ScriptEditor({ analysis, value, span, onChange }: ScriptEditorProps): ReactElement {
  const { change } = useEditing();
  const [isLarge, setIsLarge] = useState(false);
  const view = analysis.view as ScriptView;
  const declarations = useMemo(() => scriptDeclarations(view), [view]);
  const columns = useRef<InputColumns>({ columns: [], mayBeWritten: false });
  useEffect(() => {
    columns.current = inputColumnsOf(view, change);
  }, [view, change]);
  // Every pause in the typing gives a new view, and new extensions would close the list of completions.
  const extensions = useMemo(
    () => [scriptLanguage(declarations, () => columns.current), EditorView.lineWrapping],
    [declarations],
  );

  /** An Escape that closed a list, or left the large editor, must not close the component's editor too. */
  function handleKey(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !(isLarge || event.defaultPrevented)) return;
    event.stopPropagation();
    if (!event.defaultPrevented) setIsLarge(false);
  }

  return (
    <section className={clsx(styles.editor, isLarge && styles.large)} aria-label="Script editor" onKeyDown={handleKey}>
      <div className={styles.bar}>
        {isLarge && <strong>{view.component.name}</strong>}
        <span className={styles.hint}>TypeScript · Ctrl+Space completes</span>
        <Button
          variant="ghost"
          size="small"
          icon={isLarge ? Minimize2 : Maximize2}
          onClick={() => setIsLarge(!isLarge)}
        >
          {isLarge ? 'Shrink' : 'Enlarge'}
        </Button>
      </div>
      <CodeEditor label="Script" value={value} extensions={extensions} span={span} fill onCommit={onChange} />
    </section>
  );
}
