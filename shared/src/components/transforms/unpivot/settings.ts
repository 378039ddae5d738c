import * as z from 'zod';
import type { Column } from '../../../analysis/columns.ts';
import type { Id, InputColumn, OutputColumn } from '../../../document/index.ts';
import { field } from '../../../fields/index.ts';
import type { View } from '../common/columns.ts';
import { settingsOf } from '../common/settings.ts';

export const unpivotInputSettings = z.object({
  /** The lineage id of the output column that takes its values. */
  destination: z.string().optional(),
  pivotKeyValue: field(z.string().optional(), { label: 'Pivot key value', help: "By default, the column's name." }),
});

export const unpivotOutputSettings = z.object({ isPivotKey: z.boolean().optional() });

export const isPivotKey = ({ properties }: OutputColumn): boolean => properties?.isPivotKey === true;

export const passesThrough = ({ sources }: OutputColumn): boolean => sources?.Input !== undefined;

export const takesValues = (column: OutputColumn): boolean => !isPivotKey(column) && !passesThrough(column);

/** An input column whose values go into an output column, in the rows that have its key value. */
export interface Unpivoted {
  readonly selection: InputColumn;
  readonly column: Column;
  readonly destination: Id;
  readonly keyValue: string;
}

export const unpivotedColumns = (view: View): Unpivoted[] =>
  view.selectedColumns('Input').flatMap(({ selection, column }) => {
    const { destination, pivotKeyValue: keyValue = column.name } = settingsOf(unpivotInputSettings, selection);
    return destination === undefined ? [] : [{ selection, column, destination, keyValue }];
  });

export const feedersOf = (view: View, { id }: OutputColumn): Unpivoted[] =>
  unpivotedColumns(view).filter(({ destination }) => destination === id);
