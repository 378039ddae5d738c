import * as z from 'zod';
import type { Report } from '../../../analysis/diagnostic.ts';
import type { OutputColumn } from '../../../document/index.ts';
import type { ComponentEditor } from '../../../editing/index.ts';
import { field } from '../../../fields/index.ts';
import { commonType, type DataType, dt } from '../../../types/index.ts';
import { counted, listOf } from '../../../wording/index.ts';
import { defineComponent } from '../../definition.ts';
import {
  checkCommonType,
  checkConversion,
  checkSources,
  columnsHaveArrived,
  fix,
  reportUnfilled,
} from '../common/checks.ts';
import { addCopy, inputPart, outputPart, passAllOn, type View } from '../common/columns.ts';
import { planUnpivot } from './plan.ts';
import {
  feedersOf,
  isPivotKey,
  passesThrough,
  takesValues,
  unpivotedColumns,
  unpivotInputSettings,
  unpivotOutputSettings,
} from './settings.ts';
import { unpivotWorksheet } from './worksheet.ts';

const keyType = dt('DT_WSTR', 255);

function addPivotKey(component: ComponentEditor<unknown>): void {
  const output = component.output('Output');
  output.addColumn({ name: output.freeColumnName('Pivot Key Value'), properties: { isPivotKey: true } });
}

function checkDestination(view: View, report: Report, column: OutputColumn): void {
  const { id, name, type } = column;
  const [feeders, at] = [feedersOf(view, column), outputPart(id)];
  const sources = feeders.map((feeder) => feeder.column);
  const isFed = view.input('Input').columns.some(({ properties }) => properties?.destination === id);
  if (!isFed) reportUnfilled(view, report, column);
  else if (type) for (const source of sources) checkConversion(report, source, { name, type }, at);
  else checkCommonType(report, sources, `both fill ${name}`, { at });
  for (const feeder of feeders) {
    const [first, second] = feeders.filter(({ keyValue }) => keyValue === feeder.keyValue);
    if (second !== feeder) continue;
    const cause = `${first?.column.name} and ${feeder.column.name} both fill ${name} for the key value "${feeder.keyValue}".`;
    report.error('key-value-repeated', `${cause} Give one of them another.`, { at: inputPart(feeder.column.id) });
  }
}

export const unpivot = defineComponent({
  kind: 'unpivot',
  title: 'Unpivot',
  role: 'transform',
  summary: 'Turns columns into rows.',
  icon: 'rows-3',
  allows: ['outputColumns', 'declaredTypes'],
  properties: z.object({
    nullValues: field(z.enum(['skipButKeepRow', 'skip', 'keep']).default('skipButKeepRow'), {
      label: 'NULL values',
      options: {
        skipButKeepRow: 'Give no row, but a row of only NULLs stays',
        skip: 'Give no row',
        keep: 'Give a row like any other',
      },
    }),
  }),
  inputColumnProperties: unpivotInputSettings,
  outputColumnProperties: unpivotOutputSettings,

  readsColumnNames: true,

  provideComponentProperties({ component }) {
    component.addInput('Input');
    component.addOutput('Output');
  },

  /** The new columns are made only now, so that they follow those that pass through. */
  onInputPathAttached({ component, input }) {
    const output = component.output('Output');
    if (output.value.columns.length > 0) return;
    passAllOn(component, input);
    addPivotKey(component);
    output.addColumn({ name: output.freeColumnName('Value') });
  },

  onInputColumnSelected: ({ component, input, lineageId }) => addCopy(component.output('Output'), input, lineageId),

  subtitle: (view) => counted(unpivotedColumns(view).length, 'column'),

  worksheet: unpivotWorksheet,

  inferType(view, column) {
    if (isPivotKey(column)) return keyType;
    const feeders = takesValues(column) ? feedersOf(view, column).map((feeder) => feeder.column) : [];
    if (feeders.some(({ isUnresolved }) => isUnresolved)) return undefined;
    return feeders.reduce<DataType | undefined>((type, next) => type && commonType(type, next.type), feeders[0]?.type);
  },

  madeFrom: (view, column) => feedersOf(view, column).map((feeder) => feeder.column.id),

  validate(view, report) {
    if (!columnsHaveArrived(view)) return;
    const { columns } = view.output('Output');
    const keys = columns.filter(isPivotKey).map(({ name }) => name);
    if (keys.length === 0) {
      report.error('no-pivot-key', 'No output column holds the pivot key. Add one.', {
        fixes: [fix(view, 'Add one', addPivotKey)],
      });
    } else if (keys.length > 1) {
      report.error('several-pivot-keys', `${listOf(keys)} hold the pivot key, but only one may. Remove the others.`);
    }
    checkSources(view, report, columns.filter(passesThrough));
    if (!view.input('Input').columns.some(({ properties }) => properties?.destination !== undefined)) {
      const message = 'Nothing is unpivoted. Choose the columns that become rows.';
      report.error('nothing-unpivoted', message, { at: { side: 'input', port: 'Input' } });
      return;
    }
    const destinations = columns.filter(takesValues);
    for (const column of destinations) checkDestination(view, report, column);
    for (const { column, destination } of unpivotedColumns(view)) {
      if (destinations.some(({ id }) => id === destination)) continue;
      const message = `${column.name} is unpivoted into a column that was removed. Choose another use for it.`;
      report.error('destination-missing', message, { at: inputPart(column.id) });
    }
  },

  plan: (context) => ({ Output: planUnpivot(context, context.properties.nullValues) }),
});
