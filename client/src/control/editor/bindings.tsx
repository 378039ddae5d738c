import type { ColumnBinding, ParameterBinding, SqlParameter } from '@millrace/shared/tasks';
import { type ReactElement, useId } from 'react';
import { DraftInput } from '../../editor/controls/draft-input.tsx';
import { Rows } from '../../editor/controls/rows.tsx';
import type { ControlProps } from '../../editor/form/field-control.tsx';
import { VariableSelect } from '../../editor/variables/variable-select.tsx';
import { Checkbox, Select } from '../../ui/index.ts';
import { useCalledParameters } from './called-package.tsx';

// The form has parsed each list with its schema before it gets here.

const directions = [
  { value: 'input', label: 'Input' },
  { value: 'output', label: 'Output' },
  { value: 'returnValue', label: 'Return value' },
] as const;

export function SqlParameters({ field, value, onChange }: ControlProps): ReactElement {
  const rows = value as SqlParameter[];
  const markerOf = (index: number): number => rows.slice(0, index + 1).filter(({ name }) => !name).length;
  return (
    <Rows<SqlParameter>
      label={field.label}
      noun="parameter"
      rows={rows}
      next={{ variable: '', direction: 'input' }}
      columns={[
        {
          heading: 'Name',
          width: 'minmax(70px, 0.5fr)',
          cell: ({ name = '' }, change, label, index) => (
            <DraftInput
              aria-label={label}
              value={name}
              placeholder={`? ${markerOf(index)}`}
              onCommit={(text) => change({ name: text.trim() })}
            />
          ),
        },
        {
          heading: 'Variable',
          cell: ({ variable, direction }, change, label) => (
            <VariableSelect
              label={label}
              value={variable}
              use={direction === 'input' ? 'read' : 'write'}
              onChange={(chosen) => change({ variable: chosen })}
            />
          ),
        },
        {
          heading: 'Direction',
          width: '110px',
          cell: ({ direction }, change, label) => (
            <Select
              aria-label={label}
              value={direction}
              options={directions}
              onChange={(chosen) => change({ direction: chosen })}
            />
          ),
        },
        {
          heading: 'varchar',
          width: '56px',
          cell: ({ asVarchar = false }, change, label) => (
            <Checkbox
              label={label}
              hideLabel
              title="Send it to SQL Server as varchar"
              checked={asVarchar}
              onChange={(isOn) => change({ asVarchar: isOn })}
            />
          ),
        },
      ]}
      onChange={(changed) => onChange(changed.map(({ name, ...rest }) => (name ? { name, ...rest } : rest)))}
    />
  );
}

export function ColumnBindings({ field, value, onChange }: ControlProps): ReactElement {
  const rows = value as ColumnBinding[];
  return (
    <Rows<ColumnBinding>
      label={field.label}
      noun="column"
      rows={rows}
      next={{ column: String(rows.length), variable: '' }}
      columns={[
        {
          heading: 'Name or position',
          cell: ({ column }, change, label) => (
            <DraftInput aria-label={label} value={column} onCommit={(text) => change({ column: text.trim() })} />
          ),
        },
        {
          heading: 'Variable',
          cell: ({ variable }, change, label) => (
            <VariableSelect label={label} value={variable} use="writeAny" onChange={(to) => change({ variable: to })} />
          ),
        },
      ]}
      onChange={onChange}
    />
  );
}

export function ParameterBindings({ field, value, onChange }: ControlProps): ReactElement {
  const rows = value as ParameterBinding[];
  const offered = useCalledParameters();
  const list = useId();
  const unbound = offered.find((name) => !rows.some(({ parameter }) => parameter === name));
  return (
    <>
      <Rows<ParameterBinding>
        label={field.label}
        noun="parameter"
        rows={rows}
        next={{ parameter: unbound ?? '', variable: '' }}
        columns={[
          {
            heading: 'Name',
            cell: ({ parameter }, change, label) => (
              <DraftInput
                aria-label={label}
                list={list}
                value={parameter}
                onCommit={(text) => change({ parameter: text.trim() })}
              />
            ),
          },
          {
            heading: 'Value',
            cell: ({ variable }, change, label) => (
              <VariableSelect label={label} value={variable} use="read" onChange={(to) => change({ variable: to })} />
            ),
          },
        ]}
        onChange={onChange}
      />
      <datalist id={list}>
        {offered.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
