import * as z from 'zod';
import type { Column } from '../../../analysis/columns.ts';
import type { OutputColumn, PartSettings } from '../../../document/index.ts';
import { field } from '../../../fields/index.ts';
import type { View } from '../common/columns.ts';
import { settingsOf } from '../common/settings.ts';

export const usageLabels = { setKey: 'Set key', pivotKey: 'Pivot key', value: 'Value', passThrough: 'Pass through' };
export type Usage = keyof typeof usageLabels;

export const pivotInputSettings = z.object({
  pivotUsage: field(z.enum(Object.keys(usageLabels) as Usage[]).default('passThrough'), {
    label: 'Pivot usage',
    options: usageLabels,
  }),
});

export const pivotOutputSettings = z.object({
  pivotKeyValue: field(z.string().optional(), { label: 'Pivot key value' }),
});

/** For a row that repeats its set's pivot key. Not on `Input`, whose pivot key would inherit the disposition. */
export const repeatSite = { side: 'output', port: 'Output' } as const;

export const usageOf = (selection: PartSettings): Usage => settingsOf(pivotInputSettings, selection).pivotUsage;

export const columnsUsedAs = (view: View, usage: Usage): Column[] =>
  view.selectedColumns('Input').flatMap(({ selection, column }) => (usageOf(selection) === usage ? [column] : []));

/** The output columns that take their source's value for one value of the pivot key. */
export const pivotedColumns = (view: View): { column: OutputColumn; keyValue: string }[] =>
  view.output('Output').columns.flatMap((column) => {
    const keyValue = settingsOf(pivotOutputSettings, column).pivotKeyValue;
    return keyValue === undefined ? [] : [{ column, keyValue }];
  });
