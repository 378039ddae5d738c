import type { ReportItem } from '@millrace/shared/api';
import type { ReactNode } from 'react';
import { ConnectionDialog } from '../editor/connection/connection-dialog.tsx';
import { useConnections } from '../editor/connection/connections.ts';
import { entriesOf } from '../editor/variables/homes.ts';
import { VariableDialog } from '../editor/variables/variable-dialog.tsx';
import { useDesigner } from '../state/index.ts';

/** The dialog of the connection, variable or parameter at a place. */
export function MendDialog({ place, onClose }: { readonly place: ReportItem['place']; onClose(): void }): ReactNode {
  const document = useDesigner(({ history }) => history.present);
  const workspace = useDesigner(({ environment }) => environment.workspace);
  const connection = useConnections().find(({ id }) => id === place.connection);
  if (connection) return <ConnectionDialog existing={connection} onClose={onClose} />;
  const existing = entriesOf(document, workspace).find(({ id }) => id === (place.variable ?? place.parameter));
  return existing && <VariableDialog existing={existing} onClose={onClose} />;
}
