import { connectionRoutes } from '@millrace/shared/api';
import type { Connection } from '@millrace/shared/document';
import type { TableName } from '@millrace/shared/metadata';
import { type ReactElement, useState } from 'react';
import { call, revalidate, useDesigner } from '../../state/index.ts';
import { Button, Dialog, Notice, TextInput } from '../../ui/index.ts';
import { SqlEditor } from '../code/sql-editor.tsx';
import { useEditing } from '../context.ts';
import { Labelled } from '../controls/labelled.tsx';
import { useAction, useRequest } from '../controls/use-request.ts';
import form from '../form/form.module.css';

interface Props {
  readonly connection: Connection;
  /** The table that the component names, if the database lacks it. */
  readonly missing: TableName | undefined;
  onCreated(table: TableName): void;
  onClose(): void;
}

/** Proposes a table for the input columns, and runs the statement once the user has approved it. */
export function NewTableDialog({ connection, missing, onCreated, onClose }: Props): ReactElement {
  const { view, component } = useEditing().analysis;
  const file = useDesigner((state) => state.file);
  const [schema, setSchema] = useState(missing?.schema ?? '');
  const [name, setName] = useState(missing?.name ?? component.name.replace(/\s+/g, '_'));
  const [edited, setEdited] = useState<string>();
  const action = useAction();
  const table = { schema: schema.trim() || undefined, name: name.trim() };
  const columns = view
    .getVirtualInput(component.inputs[0]?.name ?? '')
    .columns.map(({ name, type }) => ({ name, type }));
  const canPropose = columns.length > 0 && table.name !== '';
  const proposal = useRequest(canPropose ? JSON.stringify(table) : undefined, (signal) =>
    call(connectionRoutes.proposeTable, { connection, table, columns }, signal),
  );
  const sql = edited ?? proposal.value?.sql ?? '';
  const error = action.error ?? proposal.error;
  const isReady = sql.trim() !== '' && table.name !== '' && !proposal.isPending;

  async function create(): Promise<void> {
    await call(connectionRoutes.createTable, { file, connection, sql });
    onCreated(table);
    revalidate();
    onClose();
  }

  return (
    <Dialog
      title="New table"
      description={`The statement runs on ${connection.name} at once. Undo does not drop the table.`}
      width={600}
      onClose={onClose}
      onSubmit={() => action.run('create', create)}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!isReady} busy={Boolean(action.busy)}>
            Create table
          </Button>
        </>
      }
    >
      <div className={form.form}>
        <Labelled label="Table name">
          {(id) => <TextInput id={id} value={name} onChange={(event) => setName(event.target.value)} />}
        </Labelled>
        <Labelled label="Schema">
          {(id) => (
            <TextInput
              id={id}
              value={schema}
              placeholder="The default"
              onChange={(event) => setSchema(event.target.value)}
            />
          )}
        </Labelled>
      </div>
      {columns.length === 0 && <Notice tone="info">Attach a path first, and its columns are proposed here.</Notice>}
      <SqlEditor label="Statement" connectionKind={connection.kind} value={sql} lines={8} onCommit={setEdited} />
      {edited !== undefined && (
        <Notice
          tone="info"
          actions={
            <Button size="small" onClick={() => setEdited(undefined)}>
              Propose again
            </Button>
          }
        >
          Your statement runs as you wrote it. It must create the table that is named above.
        </Notice>
      )}
      {error && <Notice tone="error">{error}</Notice>}
    </Dialog>
  );
}
