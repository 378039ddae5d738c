import { type ConnectionFamily, connectionKindOf } from '@millrace/shared/connections';
import type { Id } from '@millrace/shared/document';
import type { Command } from '@millrace/shared/editing';
import { Pencil, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { edit } from '../../state/index.ts';
import { Button, IconButton, Select } from '../../ui/index.ts';
import { Labelled } from '../controls/labelled.tsx';
import form from '../form/form.module.css';
import { ConnectionDialog } from './connection-dialog.tsx';
import { optionFor, useConnections } from './connections.ts';

interface Props {
  /** That of a label which the caller draws. */
  readonly id?: string;
  readonly value: Id | undefined;
  readonly families: readonly ConnectionFamily[];
  /** It is what the user asked to see. */
  readonly isCurrent?: boolean;
  /** A new connection is made and chosen in one undo step. */
  choose(id: Id): Command;
}

/** Picks, edits or creates a connection. */
export function ConnectionPicker({ id, value, families, isCurrent, choose }: Props): ReactElement {
  const connections = useConnections();
  const current = connections.find((entry) => entry.id === value);
  const options = connections
    .filter(({ connection }) => families.some((family) => family === connectionKindOf(connection.kind)?.family))
    .map(optionFor);
  const [dialog, setDialog] = useState<'new' | 'edit'>();
  const controls = (labelledBy: string): ReactElement => (
    <div className={form.row}>
      <Select
        id={labelledBy}
        value={value}
        placeholder={current?.connection.name ?? (options.length > 0 ? 'Choose a connection…' : 'None yet')}
        options={options}
        onChange={(chosen) => edit(choose(chosen))}
      />
      {current && <IconButton icon={Pencil} label="Edit connection" onClick={() => setDialog('edit')} />}
      <Button icon={Plus} variant={options.length > 0 ? 'secondary' : 'primary'} onClick={() => setDialog('new')}>
        New connection…
      </Button>
    </div>
  );
  return (
    <div className={form.field} aria-current={isCurrent || undefined}>
      {id ? controls(id) : <Labelled label="Connection">{controls}</Labelled>}
      {dialog && (
        <ConnectionDialog
          existing={dialog === 'edit' ? current : undefined}
          families={families}
          choose={dialog === 'new' ? choose : undefined}
          onClose={() => setDialog(undefined)}
        />
      )}
    </div>
  );
}
