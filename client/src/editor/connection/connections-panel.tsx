import { connectionKindOf } from '@millrace/shared/connections';
import { Database, FileText, Mail, Plug, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useDesigner } from '../../state/index.ts';
import { Button, EmptyState } from '../../ui/index.ts';
import styles from '../controls/declaration-list.module.css';
import { type Declaration, DeclarationList } from '../controls/declaration-list.tsx';
import { ConnectionDialog } from './connection-dialog.tsx';
import { type ConnectionEntry, removeConnection, summaryOf, useConnections } from './connections.ts';

const icons = { database: Database, cache: Database, file: FileText, mail: Mail };

export function ConnectionsPanel(): ReactElement {
  const connections = useConnections();
  const [dialog, setDialog] = useState<{ existing?: ConnectionEntry }>();
  const askedId = useDesigner(({ focus }) => focus?.connectionId);
  const asked = connections.find(({ id }) => id === askedId);
  const shown = dialog ?? (asked && { existing: asked });
  function close(): void {
    setDialog(undefined);
    if (asked) useDesigner.setState({ focus: undefined });
  }
  const itemsOf = (isShared: boolean): Declaration[] =>
    connections
      .filter(({ connection }) => Boolean(connection.shared) === isShared)
      .map((entry) => ({
        id: entry.id,
        icon: icons[connectionKindOf(entry.connection.kind)?.family ?? 'database'],
        name: entry.connection.name,
        detail: summaryOf(entry.connection),
        open: () => setDialog({ existing: entry }),
        remove: () => removeConnection(entry),
      }));
  return (
    <div className={styles.panel}>
      <Button icon={Plus} onClick={() => setDialog({})}>
        New connection…
      </Button>
      <DeclarationList title="In this package" items={itemsOf(false)} />
      <DeclarationList title="Shared by the workspace" items={itemsOf(true)} isShared />
      {connections.length === 0 && (
        <EmptyState icon={Plug} title="No connections yet">
          Add one for each database or file that the package reads or writes.
        </EmptyState>
      )}
      {shown && <ConnectionDialog existing={shown.existing} onClose={close} />}
    </div>
  );
}
