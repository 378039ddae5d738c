import type { Json, Properties } from '@millrace/shared/document';
import { fieldsOf } from '@millrace/shared/fields';
import { Settings2, Trash2 } from 'lucide-react';
import type * as z from 'zod';
import { IconButton } from '../../ui/index.ts';
import { Flyout } from '../controls/flyout.tsx';
import { iconTrack, type TableColumn } from '../controls/table.tsx';
import { FieldControl } from '../form/field-control.tsx';
import { applies, SettingsForm, valuesOf } from '../form/settings-form.tsx';

interface Named {
  readonly name: string;
}

interface PropertyAccess<Row> {
  readonly schema: z.ZodObject | undefined;
  /** Undefined for a row that can have none. */
  read(row: Row): Properties | undefined;
  write(row: Row, name: string, value: Json | undefined): void;
}

/** The table columns for per-column properties: the first in the row itself, and all of them behind a button. */
export function propertyColumns<Row extends Named>({ schema, read, write }: PropertyAccess<Row>): TableColumn<Row>[] {
  const [first, ...rest] = schema ? fieldsOf(schema) : [];
  if (!schema || !first) return [];
  const inline: TableColumn<Row> = {
    heading: first.label,
    width: 'minmax(104px, 1fr)',
    cell(row) {
      const values = read(row) && valuesOf(schema, read(row));
      if (!values || !applies(first, values)) return null;
      const field = { ...first, label: `${first.label} of ${row.name}` };
      return (
        <FieldControl
          isBare
          field={field}
          value={values[first.name]}
          onChange={(value) => write(row, first.name, value)}
        />
      );
    },
  };
  const all: TableColumn<Row> = {
    heading: 'Settings',
    width: iconTrack,
    isQuiet: true,
    cell(row) {
      const label = `Settings of ${row.name}`;
      return (
        read(row) && (
          <Flyout label={label} trigger={<IconButton size="small" icon={Settings2} label={label} />}>
            <SettingsForm schema={schema} stored={read(row)} onChange={(name, value) => write(row, name, value)} />
          </Flyout>
        )
      );
    },
  };
  return rest.length > 0 ? [inline, all] : [inline];
}

export const removeColumn = <Row extends Named>(
  remove: (row: Row) => void,
  mayGo: (row: Row) => boolean = () => true,
): TableColumn<Row> => ({
  heading: 'Remove',
  width: iconTrack,
  isQuiet: true,
  cell: (row) =>
    mayGo(row) && <IconButton size="small" icon={Trash2} label={`Remove ${row.name}`} onClick={() => remove(row)} />,
});
