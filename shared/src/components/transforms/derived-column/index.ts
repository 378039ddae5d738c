import * as z from 'zod';
import type { PartSettings } from '../../../document/index.ts';
import { columnReference } from '../../../expressions/index.ts';
import { inLocale, locale } from '../../casting.ts';
import { defineComponent } from '../../definition.ts';
import type { Grid, GridRow } from '../../worksheet.ts';
import { Cells, columnLabel } from '../common/cells.ts';
import { checkConversion } from '../common/checks.ts';
import {
  addSynchronousPorts,
  type ColumnPart,
  columnAt,
  describeWritten,
  inputPart,
  outputPart,
  replacedColumns,
  stopReplacing,
  unusedName,
  type View,
  writtenSites,
} from '../common/columns.ts';
import { expressionCodes, store, validated } from '../common/planning.ts';
import { excessDecimals } from '../common/settings.ts';

const derivations = (view: View): [ColumnPart, PartSettings][] => [
  ...replacedColumns(view).map(({ selection }): [ColumnPart, PartSettings] => [
    inputPart(selection.lineageId),
    selection,
  ]),
  ...view.output('Output').columns.map((column): [ColumnPart, PartSettings] => [outputPart(column.id), column]),
];

function columnsGrid(view: View): Grid {
  const cells = new Cells(view);
  const replaced = replacedColumns(view).map(
    ({ selection, column }): GridRow => ({
      key: column.id,
      cells: [
        columnLabel(column),
        { kind: 'label', value: 'Replaced' },
        cells.expression(inputPart(column.id), selection),
      ],
      remove: cells.command((component) => {
        component.input('Input').setExpression(undefined, column.id);
        stopReplacing(component.input('Input'), column.id);
      }),
    }),
  );
  const added = view
    .output('Output')
    .columns.map((column) =>
      cells.columnRow(column, [
        cells.name(column),
        cells.type(column),
        cells.expression(outputPart(column.id), column),
      ]),
    );
  const add = cells.button('Add a column', (component) =>
    component.output('Output').addColumn({ name: unusedName(component, 'New column') }),
  );
  const replace = cells.pickColumn('Replace a column', (component, id) => {
    const input = component.input('Input');
    const { columns, byId } = input.getVirtualInput();
    input.setUsageType(id, 'readWrite');
    if (!input.selected(id)?.expression) input.setExpression(columnReference(validated(byId.get(id)), columns), id);
  });
  return {
    title: 'Derived columns',
    help: 'Every expression sees the row as it arrived. A replaced column keeps its type.',
    headings: ['Column', 'Type', 'Expression'],
    rows: [...replaced, ...added],
    actions: [add, replace],
  };
}

export const derivedColumn = defineComponent({
  kind: 'derivedColumn',
  title: 'Derived Column',
  role: 'transform',
  summary: 'Adds or replaces columns, with expressions.',
  icon: 'square-function',
  allows: ['outputColumns', 'declaredTypes', 'readWrite', 'expressions'],
  properties: z.object({ excessDecimals, locale }),

  provideComponentProperties: ({ component }) => addSynchronousPorts(component, { errors: true }),

  subtitle: describeWritten,

  worksheet: (view) => [columnsGrid(view)],

  failureSites: writtenSites,

  validate(view, report) {
    for (const [at, { expression }] of derivations(view)) {
      const column = validated(columnAt(view, at));
      if (expression === undefined) {
        report.error('no-expression', `${column.name} has no expression. Write one, or remove the column.`, { at });
        continue;
      }
      const checked = view.check(expression);
      if ('scalar' in checked)
        checkConversion(report, { name: 'The result', type: checked.scalar.type }, column, at, { isCast: true });
    }
  },

  plan(context) {
    const casting = context.properties;
    const assignments = derivations(context).map(([part, { expression }]) => {
      const value = inLocale(
        context.scalar(validated(expression), { excessDecimals: casting.excessDecimals }),
        casting.locale,
      );
      return store(context, part, value, { codes: expressionCodes, casting });
    });
    const derived = context.rows('Input').project(assignments);
    return { Output: derived, Errors: derived.rejects(context.errorColumns) };
  },
});
