import * as z from 'zod';
import { typedName } from '../../../analysis/checks/mappings.ts';
import type { Report } from '../../../analysis/diagnostic.ts';
import { nextNumberedName, type Output, type OutputColumn } from '../../../document/index.ts';
import type { Measure, Rows } from '../../../plan/index.ts';
import { isNumeric } from '../../../types/index.ts';
import { listOf } from '../../../wording/index.ts';
import { defineComponent } from '../../definition.ts';
import type { Grid } from '../../worksheet.ts';
import { Cells } from '../common/cells.ts';
import { checkConversion, columnsHaveArrived, reportUnfilled } from '../common/checks.ts';
import { addCopy, isText, outputPart, type View } from '../common/columns.ts';
import { type Context, store, validated } from '../common/planning.ts';
import { settingsOf } from '../common/settings.ts';
import { aggregationSettings, compares, type Operation, resultType, takesNumbers, workingType } from './operations.ts';

const rounding = { excessDecimals: 'round' } as const;

const operationOf = (column: OutputColumn): Operation => settingsOf(aggregationSettings, column).operation;

function outputGrid(cells: Cells, { name: port, columns }: Output): Grid {
  const { view } = cells;
  const rows = columns.map((column) => {
    const [part, operation] = [outputPart(column.id, port), operationOf(column)];
    const isCompared = compares(operation) && isText(view.sourcesOf(column)[0]);
    return cells.columnRow(
      column,
      [
        cells.setting(part, column, 'operation'),
        operation === 'countAll' ? { kind: 'label', value: 'All rows' } : cells.source(column, { port }),
        cells.name(column, port),
        isCompared ? cells.setting(part, column, 'comparison') : cells.type(column, port),
      ],
      port,
    );
  });
  const groupBy = cells.pickColumn('Group by', (component, id) =>
    addCopy(component.output(port), component.input('Input'), id, { properties: { operation: 'groupBy' } }),
  );
  const summarize = cells.pickColumn('Summarize', (component, id) => {
    const { type } = validated(view.getVirtualInput('Input').byId.get(id));
    const properties = { operation: isNumeric(type) ? 'sum' : 'count' };
    addCopy(component.output(port), component.input('Input'), id, { properties });
  });
  const count = cells.button('Count rows', (component) => {
    const output = component.output(port);
    output.addColumn({ name: output.freeColumnName('Count'), properties: { operation: 'countAll' } });
  });
  const names = view.component.outputs.map(({ name }) => name);
  const actions = [groupBy, summarize, count];
  if (names.length > 1) actions.push(cells.button('Remove this output', (component) => component.removeOutput(port)));
  if (port === names.at(-1)) {
    // The first is plain `Output`, so the numbers start at 2.
    const next = nextNumberedName('Output', [...names, 'Output 1']);
    actions.push(cells.button('Add an output', (component) => component.addOutput(next)));
  }
  const headings = ['Operation', 'Input column', 'Output name', 'Type or comparison'];
  return { title: port, headings, rows, actions };
}

function checkColumn(view: View, report: Report, port: string, column: OutputColumn): void {
  const [operation, at, [source]] = [operationOf(column), outputPart(column.id, port), view.sourcesOf(column)];
  const result = resultType(operation, source?.type);
  if (operation !== 'countAll' && !column.sources?.Input) reportUnfilled(view, report, column, port);
  else if (source?.isUnresolved) return;
  else if (source && takesNumbers(operation) && !isNumeric(source.type)) {
    const message = `${typedName(source)} is not a number, so it has no ${operation}. Convert it first, or count it.`;
    report.error('not-numeric', message, { at });
  } else if (result && column.type && !(operation === 'average' && isNumeric(column.type))) {
    checkConversion(report, { name: 'The result', type: result }, { name: column.name, type: column.type }, at);
  }
}

function measureOf(context: Context, column: OutputColumn, fn: Measure['fn'] & Operation): Measure {
  const { id, name, sources } = column;
  const result = validated(resultType(fn, context.sourcesOf(column)[0]?.type));
  const type = workingType(fn, column.type && takesNumbers(fn) && isNumeric(column.type) ? column.type : result);
  const { comparison } = settingsOf(aggregationSettings, column);
  return { id, name, fn, type, comparison, column: fn === 'countAll' ? undefined : sources?.Input };
}

function summarize(context: Context, { name: port, columns }: Output): Rows {
  const rows = context.rows('Input');
  const groups = columns.filter((column) => operationOf(column) === 'groupBy');
  const totals = rows
    .project(groups.map(({ id, sources }) => ({ id, value: rows.column(validated(sources?.Input)) })))
    .aggregate({
      groups: groups.map((each) => ({ column: each.id, comparison: settingsOf(aggregationSettings, each).comparison })),
      measures: columns.flatMap((column) => {
        const operation = operationOf(column);
        return operation === 'groupBy' ? [] : [measureOf(context, column, operation)];
      }),
    });
  return totals.select(
    columns.map((column) => {
      const casting = operationOf(column) === 'average' ? rounding : undefined;
      return store(context, outputPart(column.id, port), totals.column(column.id), { casting });
    }),
  );
}

export const aggregate = defineComponent({
  kind: 'aggregate',
  title: 'Aggregate',
  role: 'transform',
  summary: 'Groups rows, and counts, sums or averages each group.',
  icon: 'sigma',
  allows: ['outputs', 'outputColumns', 'declaredTypes'],
  properties: z.object({}),
  outputColumnProperties: aggregationSettings,

  provideComponentProperties({ component }) {
    component.addInput('Input');
    component.addOutput('Output');
  },

  onOutputAdded: ({ output }) => output.setSynchronousInput(undefined),

  onInputColumnSelected({ component, input, lineageId }) {
    const [output] = component.outputs;
    if (output) addCopy(output, input, lineageId);
  },

  subtitle({ component: { outputs } }) {
    const groups = outputs[0]?.columns.filter((column) => operationOf(column) === 'groupBy') ?? [];
    return groups.length > 0 ? `By ${listOf(groups.map(({ name }) => name))}` : undefined;
  },

  worksheet: (view) => view.component.outputs.map((output) => outputGrid(new Cells(view), output)),

  inferType: (view, column) => resultType(operationOf(column), view.sourcesOf(column)[0]?.type),

  validate(view, report) {
    if (!columnsHaveArrived(view)) return;
    for (const { name: port, columns } of view.component.outputs) {
      if (columns.length === 0) {
        const message = `${port} of ${view.component.name} has no columns. Choose some to group by or to summarize.`;
        report.error('no-columns', message, { at: { side: 'output', port } });
      }
      for (const column of columns) checkColumn(view, report, port, column);
    }
  },

  plan: (context) => Object.fromEntries(context.component.outputs.map((each) => [each.name, summarize(context, each)])),
});
