import * as z from 'zod';
import { nameGiver } from '../../document/index.ts';
import { field } from '../../fields/index.ts';
import { defineComponent } from '../definition.ts';
import { Cells, columnLabel } from '../transforms/common/cells.ts';
import { columnsHaveArrived } from '../transforms/common/checks.ts';
import type { GridRow } from '../worksheet.ts';

export const recordsetDestination = defineComponent({
  kind: 'recordsetDestination',
  title: 'Recordset Destination',
  role: 'destination',
  summary: 'Keeps rows in an Object variable, for a Foreach Row or a Script Task.',
  icon: 'variable',
  readsColumnNames: true,
  properties: z.object({
    variable: field(z.string().default(''), {
      label: 'Variable',
      holds: 'objectVariable',
      help: 'It is set once the flow has succeeded.',
    }),
    sizeLimit: field(z.int().min(1).max(256).default(64), {
      label: 'Size limit (MB)',
      help: 'The rows are held in memory. The flow fails if they come to more.',
      advanced: true,
    }),
  }),

  provideComponentProperties: ({ component }) => void component.addInput('Input'),

  onInputPathAttached({ input }) {
    if (input.value.columns.length === 0) input.useAll(input.getVirtualInput().columns.map(({ id }) => id));
  },

  worksheet(view) {
    const cells = new Cells(view);
    const kept = view.selectedColumns('Input').map(({ column }) => column.id);
    const rows = view.getVirtualInput('Input').columns.map((column): GridRow => {
      const position = kept.indexOf(column.id);
      const tick = cells.checkbox(position >= 0, (component, isTicked) =>
        component.input('Input').setUsageType(column.id, isTicked ? 'readOnly' : 'ignored'),
      );
      const place = position < 0 ? undefined : ({ kind: 'label', value: String(position) } as const);
      return { key: column.id, cells: [tick, columnLabel(column), place] };
    });
    return [{ title: 'Columns', headings: ['Keep', 'Input column', 'Position'], rows, actions: [] }];
  },

  subtitle: ({ properties: { variable } }) => (variable ? `Into ${variable}` : undefined),

  validate(view, report) {
    const name = view.properties.variable;
    const at = { property: 'variable' };
    if (!name) report.error('no-variable', 'Choose the Object variable that takes the rows.', { at });
    else if (view.variable(name))
      report.error('variable-type', `${name} cannot hold rows. Choose a variable of the type Object.`, { at });
    else if (!view.surroundings.objectVariables.includes(name))
      report.error('variable-missing', `${name} does not exist. Add it, or choose another.`, { at });
    if (columnsHaveArrived(view) && view.input('Input').columns.length === 0)
      report.error('no-columns', 'Select the columns to keep.', { at: { side: 'input', port: 'Input' } });
  },

  plan(context) {
    const giveName = nameGiver([]);
    const fields = context
      .selectedColumns('Input')
      .map(({ column }) => ({ id: column.id, name: giveName(column.name) }));
    context.rows('Input').collectInto({ ...context.properties, fields });
    return {};
  },
});
