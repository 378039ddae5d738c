import * as z from 'zod';
import { defineComponent } from '../../definition.ts';
import { Cells } from '../common/cells.ts';
import { checkSources } from '../common/checks.ts';
import { addNamedCopy, addSynchronousPorts, describeWritten } from '../common/columns.ts';
import { copyColumns } from '../common/planning.ts';

export const copyColumn = defineComponent({
  kind: 'copyColumn',
  title: 'Copy Column',
  role: 'transform',
  summary: 'Adds copies of columns.',
  icon: 'copy',
  allows: ['outputColumns', 'declaredTypes'],
  properties: z.object({}),

  provideComponentProperties: ({ component }) => addSynchronousPorts(component),

  onInputColumnSelected: ({ component, lineageId }) => addNamedCopy(component, lineageId),

  subtitle: describeWritten,

  worksheet(view) {
    const cells = new Cells(view);
    const rows = view
      .output('Output')
      .columns.map((column) => cells.columnRow(column, [cells.source(column), cells.name(column)]));
    const actions = [cells.pickColumn('Copy a column', addNamedCopy)];
    return [{ title: 'Copies', headings: ['Input column', 'Output name'], rows, actions }];
  },

  validate: (view, report) => checkSources(view, report, view.output('Output').columns),

  plan(context) {
    const rows = context.rows('Input');
    return { Output: rows.project(copyColumns(context, rows)) };
  },
});
