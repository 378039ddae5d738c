import * as z from 'zod';
import { locale } from '../../casting.ts';
import { defineComponent } from '../../definition.ts';
import { Cells } from '../common/cells.ts';
import { checkSources } from '../common/checks.ts';
import { addNamedCopy, addSynchronousPorts, describeWritten, outputPart, writtenSites } from '../common/columns.ts';
import { conversionCodes, store, validated } from '../common/planning.ts';
import { excessDecimals } from '../common/settings.ts';

export const dataConversion = defineComponent({
  kind: 'dataConversion',
  title: 'Data Conversion',
  role: 'transform',
  summary: 'Adds copies of columns in other types.',
  icon: 'arrow-right-left',
  allows: ['outputColumns', 'declaredTypes'],
  properties: z.object({ excessDecimals, locale }),

  provideComponentProperties: ({ component }) => addSynchronousPorts(component, { errors: true }),

  onInputColumnSelected: ({ component, lineageId }) => addNamedCopy(component, lineageId),

  subtitle: describeWritten,

  worksheet(view) {
    const cells = new Cells(view);
    const rows = view
      .output('Output')
      .columns.map((column) => cells.columnRow(column, [cells.source(column), cells.name(column), cells.type(column)]));
    const actions = [cells.pickColumn('Convert a column', addNamedCopy)];
    return [{ title: 'Conversions', headings: ['Input column', 'Output name', 'Type'], rows, actions }];
  },

  failureSites: writtenSites,

  validate: (view, report) => checkSources(view, report, view.output('Output').columns, { isCast: true }),

  plan(context) {
    const rows = context.rows('Input');
    const casting = context.properties;
    const converted = rows.project(
      context
        .output('Output')
        .columns.map(({ id, sources }) =>
          store(context, outputPart(id), rows.column(validated(sources?.Input)), { codes: conversionCodes, casting }),
        ),
    );
    return { Output: converted, Errors: converted.rejects(context.errorColumns) };
  },
});
