import { placeholder } from '@millrace/shared/components';
import { lazy, type ReactElement, Suspense } from 'react';
import { Spinner } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import type { ControlProps } from '../form/field-control.tsx';
import { OriginalScript } from './original-script.tsx';
import styles from './script.module.css';

const Editor = lazy(async () => ({ default: (await import('./script-editor.tsx')).ScriptEditor }));

/** The editor is fetched when a script is first shown, since TypeScript is larger than the rest of the designer. */
export function ScriptField({ value, span, onChange }: ControlProps): ReactElement {
  const { analysis } = useEditing();
  const props = { analysis, value: String(value ?? ''), span, onChange };
  return (
    <div className={styles.place}>
      <Suspense fallback={<Spinner />}>
        {analysis.definition === placeholder ? <OriginalScript {...props} /> : <Editor {...props} />}
      </Suspense>
    </div>
  );
}
