import * as z from 'zod';
import { field } from '../../../fields/index.ts';
import { formatType, isNumeric } from '../../../types/index.ts';
import { defineComponent } from '../../definition.ts';
import { addSynchronousPorts } from '../common/columns.ts';

export const rowCount = defineComponent({
  kind: 'rowCount',
  title: 'Row Count',
  role: 'transform',
  summary: 'Stores the number of rows in a variable.',
  icon: 'hash',
  properties: z.object({
    variable: field(z.string().default(''), {
      label: 'Variable',
      editor: 'variable',
      holds: 'countVariable',
      help: 'It is set once the flow has succeeded, so this flow still sees its earlier value.',
    }),
  }),

  provideComponentProperties: ({ component }) => addSynchronousPorts(component),

  subtitle: ({ properties: { variable } }) => (variable ? `Into ${variable}` : undefined),

  validate(view, report) {
    const name = view.properties.variable;
    const [variable, at] = [view.variable(name), { property: 'variable' }];
    if (!name) report.error('no-variable', 'Choose the variable that takes the count.', { at });
    else if (!variable) report.error('variable-missing', `${name} does not exist. Add it, or choose another.`, { at });
    else if (!variable.writable) {
      report.error('variable-read-only', `${name} cannot be set during a run. Choose a User variable.`, { at });
    } else if (!isNumeric(variable.type)) {
      const message = `${name} is ${formatType(variable.type)}, which is not a number. Make it DT_I8, or choose another.`;
      report.error('variable-type', message, { at });
    }
  },

  plan: (context) => ({ Output: context.rows('Input').countInto(context.properties.variable) }),
});
