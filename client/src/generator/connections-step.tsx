import { connectionKindOf } from '@millrace/shared/connections';
import type { Id } from '@millrace/shared/document';
import { Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { ConnectionDialog } from '../editor/connection/connection-dialog.tsx';
import { optionFor, useConnections } from '../editor/connection/connections.ts';
import { Button, Field, Select, TextInput } from '../ui/index.ts';
import styles from './wizard.module.css';

export interface Places {
  readonly source?: Id;
  readonly destination?: Id;
  readonly folder: string;
}

interface Props {
  readonly places: Places;
  onChange(places: Places): void;
}

export function ConnectionsStep({ places, onChange }: Props): ReactElement {
  const [isAdding, setIsAdding] = useState(false);
  const options = useConnections()
    .filter(({ connection }) => connection.shared && connectionKindOf(connection.kind)?.family === 'database')
    .map(optionFor);
  const picker = (side: 'source' | 'destination'): ReactElement => (
    <Select
      value={places[side]}
      options={options}
      placeholder={options.length > 0 ? 'Choose a database' : 'The workspace shares no database yet'}
      onChange={(id) => onChange({ ...places, [side]: id })}
    />
  );
  return (
    <div className={styles.places}>
      <Field label="Copy from">{picker('source')}</Field>
      <Field label="Copy to">{picker('destination')}</Field>
      <p className={styles.remark}>
        The packages share the workspace's connections, so one change reaches them all.
        <Button size="small" icon={Plus} onClick={() => setIsAdding(true)}>
          New connection…
        </Button>
      </p>
      <Field label="Folder for the packages">
        <TextInput value={places.folder} onChange={(event) => onChange({ ...places, folder: event.target.value })} />
      </Field>
      {isAdding && <ConnectionDialog isShared families={['database']} onClose={() => setIsAdding(false)} />}
    </div>
  );
}
