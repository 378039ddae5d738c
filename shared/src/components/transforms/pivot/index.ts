import * as z from 'zod';
import { field } from '../../../fields/index.ts';
import { listOf } from '../../../wording/index.ts';
import { defineComponent } from '../../definition.ts';
import { checkSources, columnsHaveArrived } from '../common/checks.ts';
import { addCopy, inputPart } from '../common/columns.ts';
import { planPivot } from './plan.ts';
import {
  columnsUsedAs,
  pivotedColumns,
  pivotInputSettings,
  pivotOutputSettings,
  repeatSite,
  type Usage,
  usageOf,
} from './settings.ts';
import { pivotWorksheet } from './worksheet.ts';

export const pivot = defineComponent({
  kind: 'pivot',
  title: 'Pivot',
  role: 'transform',
  summary: 'Turns rows into columns.',
  icon: 'columns-3',
  allows: ['outputColumns', 'declaredTypes'],
  properties: z.object({
    adjacentRowsOnly: field(z.boolean().default(false), {
      label: 'Start a new row whenever the set key changes',
      help: 'As SSIS does, which needs sorted input. Otherwise the rows of a set may be anywhere.',
      advanced: true,
    }),
  }),
  inputColumnProperties: pivotInputSettings,
  outputColumnProperties: pivotOutputSettings,

  provideComponentProperties({ component }) {
    component.addInput('Input');
    component.addOutput('Output');
    component.addErrorOutput({ synchronousWith: 'Input' });
  },

  onInputColumnSelected: ({ component, input, lineageId }) => addCopy(component.output('Output'), input, lineageId),

  subtitle: (view) => columnsUsedAs(view, 'pivotKey').map(({ name }) => `On ${name}`)[0],

  worksheet: pivotWorksheet,

  failureSites: (view) => [
    ...columnsUsedAs(view, 'pivotKey').map(({ id, name }) => ({
      ...inputPart(id),
      label: `Unknown ${name}`,
      canTruncate: false,
    })),
    { ...repeatSite, label: 'Rows that repeat a pivot key', canTruncate: false },
  ],

  validate(view, report) {
    if (!columnsHaveArrived(view)) return;
    const at = { side: 'input', port: 'Input' } as const;
    const usedAs = (usage: Usage): string[] =>
      view.input('Input').columns.flatMap((column) => (usageOf(column) === usage ? [column.name] : []));
    const keys = usedAs('pivotKey');
    if (usedAs('setKey').length === 0) {
      report.error('no-set-key', 'Choose a set key: the column whose values each become a row.', { at });
    } else if (keys.length === 0) {
      report.error('no-pivot-key', 'Choose the pivot key: the column whose values each become a column.', { at });
    } else if (keys.length > 1) {
      const message = `${listOf(keys)} are pivot keys, but there can be only one. Change the others.`;
      report.error('several-pivot-keys', message, { at });
    } else if (pivotedColumns(view).length === 0) {
      const message = `Nothing is pivoted. Choose a value column, and add the values of ${keys[0]} that become columns.`;
      report.error('nothing-pivoted', message, { at: { side: 'output', port: 'Output' } });
    }
    checkSources(view, report, view.output('Output').columns);
  },

  plan: (context) => planPivot(context, context.properties.adjacentRowsOnly),
});
