import type { ComponentMapping } from '../flow/mapping.ts';
import { nameFor } from '../settings.ts';

const usages = { passThrough: 0, setKey: 1, pivotKey: 2, value: 3 };
const ignoresUnknownKeys = 'PassThroughUnmatchedPivotKeys';

export const pivot: ComponentMapping = {
  kind: 'pivot',
  title: 'Pivot',
  classes: ['Pivot'],
  version: 1,
  usesDispositions: true,
  hasSideEffects: true,
  inputs: { Input: 'Pivot Default Input' },
  outputs: { Output: 'Pivot Default Output', Errors: 'Pivot Error Output' },
  fixed: { adjacentRowsOnly: true },

  read(reader) {
    const [input, output] = [reader.input(), reader.output()];
    // SSIS has one disposition, on the input, for unknown and for repeated pivot keys.
    const { onError } = input.model;
    input.model.onError = undefined;
    output.model.onError = onError;
    for (const column of input.columns) {
      const pivotUsage = nameFor(usages, column.number('PivotUsage')) ?? 'passThrough';
      column.set({ pivotUsage });
      if (pivotUsage === 'pivotKey') column.model.onError = reader.flag(ignoresUnknownKeys) ? 'ignore' : onError;
    }
    for (const column of output.columns) {
      const isPivoted = reader.readSource(column, 'SourceColumn')?.properties?.pivotUsage === 'value';
      if (isPivoted) column.set({ pivotKeyValue: column.element('PivotKeyValue')?.text ?? '' });
    }
  },

  write(writer) {
    const [input, output] = [writer.input(), writer.output()];
    const key = input.columns.find(({ model }) => model.properties?.pivotUsage === 'pivotKey');
    const onUnknown = key && writer.view.dispositionsOf(key.part).onError;
    writer.add(ignoresUnknownKeys, onUnknown === 'ignore');
    writer.dispose(input, 'Pivot', 'errors', onUnknown === 'redirect' ? key?.part : output.part);
    for (const column of input.columns)
      column.add('PivotUsage', usages[(column.model.properties?.pivotUsage ?? 'passThrough') as keyof typeof usages]);
    for (const column of output.columns) {
      const value = column.model.properties?.pivotKeyValue;
      column.add('PivotKeyValue', value === undefined ? null : String(value));
      column.addReference('SourceColumn', writer.sourceKey(column.model));
    }
  },
};
