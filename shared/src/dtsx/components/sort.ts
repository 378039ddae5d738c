import type { ComponentMapping } from '../flow/mapping.ts';
import { expressible, readComparison } from '../flow/properties.ts';
import { flagsOf, keyPositionOf } from './sort-keys.ts';

export const sort: ComponentMapping<{ eliminateDuplicates: boolean }> = {
  kind: 'sort',
  title: 'Sort',
  classes: ['Sort'],
  guid: '5B1A3FF5',
  version: 1,
  inputs: { Input: 'Sort Input' },
  outputs: { Output: 'Sort Output' },

  read(reader) {
    reader.set({ eliminateDuplicates: reader.flag('EliminateDuplicates') });
    for (const column of reader.input().columns) {
      const keyPosition = column.number('NewSortKeyPosition');
      if (keyPosition) column.set({ keyPosition, comparison: readComparison(column.number('NewComparisonFlags')) });
    }
    for (const column of reader.output().columns) reader.readSource(column, 'SortColumnId');
  },

  write(writer) {
    writer.add('EliminateDuplicates', writer.properties.eliminateDuplicates).add('MaximumThreads', -1, expressible);
    for (const column of writer.input().columns)
      column
        .add('NewComparisonFlags', flagsOf(writer, column.model))
        .add('NewSortKeyPosition', keyPositionOf(column.model));
    for (const column of writer.output().columns) column.addReference('SortColumnId', writer.sourceKey(column.model));
  },
};
