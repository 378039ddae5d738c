import type { ComponentAnalysis } from '@millrace/shared/analysis';
import { connectionRoutes } from '@millrace/shared/api';
import type { Connection } from '@millrace/shared/document';
import type { TableName } from '@millrace/shared/metadata';
import { type ReactElement, useState } from 'react';
import { call, edit, revalidate, useAction, useDesigner, useRequest } from '../../state/index.ts';
import { Button, Dialog, Notice, Select } from '../../ui/index.ts';
import { SqlEditor } from '../code/sql-editor.tsx';
import { Labelled, TextField } from '../controls/labelled.tsx';
import form from '../form/form.module.css';
import { noteConnectionChange, summaryOf } from './connections.ts';

interface Props {
  readonly analysis: ComponentAnalysis;
  /** The table that the component names, if the database lacks it. */
  readonly missing: TableName | undefined;
  onClose(): void;
}

const bases = [
  { value: 'stored', label: 'Those that the table had' },
  { value: 'input', label: 'The input columns' },
] as const;

/** After the destination if the user has named it, and otherwise after the source of its rows. */
function suggestName({ component, definition, view }: ComponentAnalysis, port: string): string {
  const { columns } = view.getVirtualInput(port);
  const source = component.name.startsWith(definition.title) && columns[0]?.componentName;
  const suffix = source && columns.some(({ name }) => name === 'ErrorReason') ? ' errors' : '';
  return `${source || component.name}${suffix}`.replace(/[\s-]+/g, '_');
}

export function MissingTableDialog({ analysis, onClose }: Omit<Props, 'missing'>): ReactElement | null {
  const subject = analysis.question?.subject;
  return (
    <NewTableDialog
      analysis={analysis}
      missing={subject?.kind === 'table' ? subject.table : undefined}
      onClose={onClose}
    />
  );
}

/** Proposes a table, runs the statement once the user has approved it, and maps the destination to it. */
export function NewTableDialog(props: Props): ReactElement | null {
  const { connection } = props.analysis.view;
  return connection ? <TableForm {...props} connection={connection} /> : null;
}

function TableForm({
  analysis,
  connection,
  missing,
  onClose,
}: Props & { readonly connection: Connection }): ReactElement {
  const { id, view, component } = analysis;
  const port = component.inputs[0]?.name ?? '';
  const stored = (missing && view.input(port).externalMetadata?.columns) || [];
  const [basis, setBasis] = useState<'stored' | 'input'>(stored.length > 0 ? 'stored' : 'input');
  const file = useDesigner((state) => state.file);
  const [schema, setSchema] = useState(missing?.schema ?? '');
  const [name, setName] = useState(missing?.name ?? suggestName(analysis, port));
  const [edited, setEdited] = useState<string>();
  const action = useAction();
  const table = { ...(schema.trim() && { schema: schema.trim() }), name: name.trim() };
  const offered = basis === 'stored' ? stored : view.getVirtualInput(port).columns;
  const columns = offered.map(({ name, type }) => ({ name, type }));
  const canPropose = columns.length > 0 && table.name !== '';
  const proposal = useRequest(canPropose ? JSON.stringify([table, basis]) : undefined, (signal) =>
    call(connectionRoutes.proposeTable, { connection, table, columns }, signal),
  );
  const sql = edited ?? proposal.value?.sql ?? '';
  const error = action.error ?? proposal.error;
  const isReady = sql.trim() !== '' && table.name !== '' && !proposal.isPending;

  async function create(): Promise<void> {
    await call(connectionRoutes.createTable, { file, connection, sql });
    const answer = await call(connectionRoutes.describe, {
      file,
      question: { connection, subject: { kind: 'table', table } },
    });
    if ('error' in answer) throw new Error(`The statement ran. ${answer.error}`);
    edit((transaction) => {
      const destination = transaction.component(id);
      destination.setComponentProperty('table', table);
      destination.reinitializeMetadata(answer.description);
      if (basis === 'input') destination.input(port).autoMap();
    });
    noteConnectionChange();
    revalidate();
    onClose();
  }

  return (
    <Dialog
      title="New table"
      description={`The statement runs at once on ${summaryOf(connection)}. Undo does not drop the table.`}
      width={660}
      onClose={onClose}
      onSubmit={() => action.run('create', create)}
      submit={{ label: 'Create table', disabled: !isReady, busy: Boolean(action.busy) }}
    >
      <div className={form.form}>
        <TextField label="Table name" value={name} onChange={setName} />
        <TextField label="Schema" value={schema} placeholder="The default" onChange={setSchema} />
        {stored.length > 0 && (
          <Labelled label="Columns">
            {(id) => <Select<typeof basis> id={id} value={basis} options={bases} onChange={setBasis} />}
          </Labelled>
        )}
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
