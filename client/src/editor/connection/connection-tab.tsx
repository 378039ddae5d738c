import { connectionFault } from '@millrace/shared/analysis';
import { Pencil, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { edit } from '../../state/index.ts';
import { Button, IconButton, Select } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { Labelled } from '../controls/labelled.tsx';
import { Pane } from '../controls/pane.tsx';
import { ComponentForm } from '../form/component-form.tsx';
import form from '../form/form.module.css';
import { connectionFields } from '../layout.ts';
import styles from './connection.module.css';
import { ConnectionDialog } from './connection-dialog.tsx';
import { summaryOf, useConnections } from './connections.ts';
import { FilePreview } from './file-preview.tsx';

export function ConnectionTab(): ReactElement {
  const { definition, question, questionKey, view } = useEditing().analysis;
  const settings = view.connection && <ComponentForm fields={connectionFields(definition)} />;
  return (
    <Pane>
      <ConnectionPicker />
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

function ConnectionPicker(): ReactElement {
  const { analysis, focus } = useEditing();
  const { id: componentId, component, definition } = analysis;
  const connections = useConnections();
  const current = connections.find(({ id }) => id === component.connection);
  const options = connections
    .filter(({ connection }) => !connectionFault(definition, connection))
    .map(({ id, connection }) => ({ value: id, label: `${connection.name} (${summaryOf(connection)})` }));
  const [dialog, setDialog] = useState<'new' | 'edit'>();
  return (
    <div className={form.field} aria-current={focus?.connection}>
      <Labelled label="Connection">
        {(id) => (
          <div className={styles.row}>
            <Select
              id={id}
              value={component.connection}
              placeholder={current?.connection.name ?? (options.length > 0 ? 'Choose a connection…' : 'None yet')}
              options={options}
              onChange={(chosen) => edit((transaction) => transaction.setConnection(componentId, chosen))}
            />
            {current && <IconButton icon={Pencil} label="Edit connection" onClick={() => setDialog('edit')} />}
            <Button icon={Plus} variant={options.length > 0 ? 'secondary' : 'primary'} onClick={() => setDialog('new')}>
              New connection…
            </Button>
          </div>
        )}
      </Labelled>
      {dialog && (
        <ConnectionDialog
          existing={dialog === 'edit' ? current : undefined}
          families={definition.connection}
          componentId={dialog === 'new' ? componentId : undefined}
          onClose={() => setDialog(undefined)}
        />
      )}
    </div>
  );
}
