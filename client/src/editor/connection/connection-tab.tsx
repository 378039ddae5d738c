import type { ReactElement } from 'react';
import { useEditing } from '../context.ts';
import { Pane } from '../controls/pane.tsx';
import { ComponentForm } from '../form/component-form.tsx';
import { connectionFields } from '../layout.ts';
import styles from './connection.module.css';
import { ConnectionPicker } from './connection-picker.tsx';
import { FilePreview } from './file-preview.tsx';

export function ConnectionTab(): ReactElement {
  const { analysis, focus } = useEditing();
  const { id, component, definition, question, questionKey, view } = analysis;
  const settings = view.connection && <ComponentForm fields={connectionFields(definition)} />;
  return (
    <Pane>
      <ConnectionPicker
        value={component.connection}
        families={definition.connection ?? []}
        isCurrent={focus?.connection}
        choose={(chosen) => (transaction) => transaction.setConnection(id, chosen)}
      />
      {question?.subject.kind === 'file' ? (
        <div className={styles.beside}>
          <div>{settings}</div>
          <FilePreview question={question} questionKey={questionKey} />
        </div>
      ) : (
        settings
      )}
    </Pane>
  );
}
