import { connectionRoutes } from '@millrace/shared/api';
import type { Connection } from '@millrace/shared/document';
import { formatTableName, type TableName } from '@millrace/shared/metadata';
import type { ReactElement } from 'react';
import { call, toastError } from '../state/index.ts';
import { Checkbox, optionsOf, Select, TextInput } from '../ui/index.ts';
import type { Choice, Increment } from './choices.ts';

const loads = [
  { value: 'full', label: 'Full' },
  { value: 'incremental', label: 'Incremental' },
];

async function newIncrement(connection: Connection, table: TableName): Promise<Increment> {
  const answer = await call(connectionRoutes.describe, { question: { connection, subject: { kind: 'table', table } } });
  if ('error' in answer) throw new Error(answer.error);
  const { columns } = answer.description;
  const primaryKey = columns.filter((column) => column.primaryKey).map(({ name }) => name);
  return { columns: columns.map(({ name }) => name), primaryKey, key: primaryKey };
}

function keyOptions({ columns, primaryKey }: Increment): { value: string; label: string }[] {
  const keys = [[], ...(primaryKey.length > 1 ? [primaryKey] : []), ...columns.map((name) => [name])];
  return keys.map((key) => ({ value: JSON.stringify(key), label: key.join(', ') || 'None: append' }));
}

interface Props {
  readonly connection: Connection;
  readonly table: TableName;
  /** Absent while it is not ticked. */
  readonly choice: Choice | undefined;
  onTick(isTicked: boolean): void;
  onChange(changes: Partial<Choice>): void;
}

/** The cells of one source table. */
export function TableRow({ connection, table, choice, onTick, onChange }: Props): ReactElement {
  const name = formatTableName(table);
  const increment = choice?.increment;
  function setLoad(load: string): void {
    if (load === 'full' || !choice) onChange({ increment: undefined });
    else newIncrement(connection, choice.source).then((made) => onChange({ increment: made }), toastError);
  }
  return (
    <>
      <td title={name}>
        <Checkbox label={name} checked={choice !== undefined} onChange={onTick} />
      </td>
      <td>
        {choice && (
          <TextInput
            aria-label={`Destination of ${name}`}
            value={choice.destination}
            onChange={(event) => onChange({ destination: event.target.value, columns: {} })}
          />
        )}
      </td>
      <td>
        {choice && (
          <Select
            aria-label={`Load of ${name}`}
            value={increment ? 'incremental' : 'full'}
            options={loads}
            onChange={setLoad}
          />
        )}
      </td>
      <td>
        {increment && (
          <Select
            aria-label={`Watermark of ${name}`}
            value={increment.watermark}
            options={optionsOf(increment.columns)}
            placeholder="Choose"
            onChange={(watermark) => onChange({ increment: { ...increment, watermark } })}
          />
        )}
      </td>
      <td>
        {increment && (
          <Select
            aria-label={`Key of ${name}`}
            value={JSON.stringify(increment.key)}
            options={keyOptions(increment)}
            onChange={(key) => onChange({ increment: { ...increment, key: JSON.parse(key) as string[] } })}
          />
        )}
      </td>
    </>
  );
}
