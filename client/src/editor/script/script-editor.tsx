import { EditorView } from '@codemirror/view';
import type { Place } from '@millrace/shared/analysis';
import clsx from 'clsx';
import { Maximize2, Minimize2 } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import { Button } from '../../ui/index.ts';
import { CodeEditor } from '../code/code-editor.tsx';
import type { InputColumns } from './input-columns.ts';
import { scriptLanguage } from './language.ts';
import styles from './script.module.css';

export interface ScriptEditorProps {
  /** The name of its component or task. */
  readonly owner: string;
  /** The text of a .d.ts file with its globals. */
  readonly declarations: string;
  readonly inputColumns?: InputColumns;
  readonly value: string;
  /** Is selected and scrolled to, each time it is a new object. */
  readonly span?: Place['span'];
  onChange(value: string): void;
}

const noColumns: InputColumns = { columns: [], mayBeWritten: false };

export function ScriptEditor({
  owner,
  declarations,
  inputColumns = noColumns,
  value,
  span,
  onChange,
}: ScriptEditorProps): ReactElement {
  const [isLarge, setIsLarge] = useState(false);
  const columns = useRef(inputColumns);
  useEffect(() => {
    columns.current = inputColumns;
  }, [inputColumns]);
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
        {isLarge && <strong>{owner}</strong>}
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
