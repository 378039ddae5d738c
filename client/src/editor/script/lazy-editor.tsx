import { placeholder } from '@millrace/shared/components';
import { lazy, type ReactElement, Suspense } from 'react';
import { Spinner } from '../../ui/index.ts';
import { OriginalScript } from './original-script.tsx';
import styles from './script.module.css';
import type { ScriptEditorProps } from './script-editor.tsx';

const Editor = lazy(async () => ({ default: (await import('./script-editor.tsx')).ScriptEditor }));

/** The editor is fetched when a script is first shown, since TypeScript is larger than the rest of the designer. */
export function ScriptEditor(props: ScriptEditorProps): ReactElement {
  return (
    <div className={styles.place}>
      <Suspense fallback={<Spinner />}>
        {props.analysis.definition === placeholder ? <OriginalScript {...props} /> : <Editor {...props} />}
      </Suspense>
    </div>
  );
}
