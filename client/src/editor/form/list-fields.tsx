import type { Json, Properties } from '@millrace/shared/document';
import { type FieldEntry, fieldsOf, parseSettings } from '@millrace/shared/fields';
import { Columns3, Minus } from 'lucide-react';
import type { ComponentType, ReactElement } from 'react';
import * as z from 'zod';
import { Button } from '../../ui/index.ts';
import { DraftInput } from '../controls/draft-input.tsx';
import { Rows } from '../controls/rows.tsx';
import type { ControlProps } from './field-control.tsx';

// The form has parsed each list with its schema before it gets here.

interface ListProps extends ControlProps {
  /** Draws one cell. */
  readonly Control: ComponentType<ControlProps>;
}

function TextList({ field, value, onChange }: ControlProps): ReactElement {
  return (
    <Rows
      label={field.label}
      noun={field.item ?? 'value'}
      rows={(value as string[]).map((text) => ({ text }))}
      next={{ text: '' }}
      columns={[
        {
          heading: 'Text',
          cell: ({ text }, change, label) => (
            <DraftInput aria-label={label} value={text} onCommit={(typed) => change({ text: typed })} />
          ),
        },
      ]}
      onChange={(rows) => onChange(rows.map(({ text }) => text))}
    />
  );
}

/** Its columns count from 0, as the settings that refer to them do. */
function Grid({ field, value, onChange }: ControlProps): ReactElement {
  const rows = value as string[][];
  const width = Math.max(1, ...rows.map((row) => row.length));
  const fitted = (row: readonly string[], length: number): string[] =>
    Array.from({ length }, (_, index) => row[index] ?? '');
  const resize = (length: number): void => onChange(rows.map((row) => fitted(row, length)));
  return (
    <Rows<{ cells: string[] }>
      label={field.label}
      noun={field.item ?? 'row'}
      rows={rows.map((cells) => ({ cells }))}
      next={{ cells: fitted([], width) }}
      columns={fitted([], width).map((_, index) => ({
        heading: `Column ${index}`,
        cell: ({ cells }, change, label) => (
          <DraftInput
            aria-label={label}
            value={cells[index] ?? ''}
            onCommit={(text) => change({ cells: fitted(cells, width).with(index, text) })}
          />
        ),
      }))}
      actions={
        rows.length > 0 && (
          <>
            <Button size="small" icon={Columns3} onClick={() => resize(width + 1)}>
              Add column {width}
            </Button>
            <Button size="small" icon={Minus} disabled={width === 1} onClick={() => resize(width - 1)}>
              Remove column {width - 1}
            </Button>
          </>
        )
      }
      onChange={(changed) => onChange(changed.map(({ cells }) => cells))}
    />
  );
}

function FieldTable({
  Control,
  field,
  value,
  onChange,
  member,
  editors,
  isShared,
}: ListProps & { readonly member: z.ZodObject }): ReactElement {
  const { values: defaults } = parseSettings(member);
  const columnOf = (inner: FieldEntry) => ({
    heading: inner.label,
    cell: (row: Properties, change: (changes: Properties) => void, label: string) =>
      (inner.when?.(row) ?? true) && (
        <Control
          isBare
          editors={editors}
          isShared={isShared}
          field={{ ...inner, label }}
          value={row[inner.name]}
          onChange={(next) => change({ [inner.name]: next ?? (defaults[inner.name] as Json) })}
        />
      ),
  });
  return (
    <Rows<Properties>
      label={field.label}
      noun={field.item ?? 'row'}
      rows={value as Properties[]}
      next={defaults as Properties}
      columns={fieldsOf(member).map(columnOf)}
      onChange={onChange}
    />
  );
}

/** A list, drawn by what its members are. */
export function ListField({ Control, ...props }: ListProps): ReactElement {
  const member = (props.field.schema as z.ZodArray).element;
  if (member instanceof z.ZodObject) return <FieldTable {...props} Control={Control} member={member} />;
  return member instanceof z.ZodArray ? <Grid {...props} /> : <TextList {...props} />;
}
