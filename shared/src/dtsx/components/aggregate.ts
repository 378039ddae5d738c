import { familyOf } from '../../types/index.ts';
import { noColumn } from '../carry/references.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { readComparison } from '../flow/properties.ts';
import { unsupported } from '../report.ts';
import { flagsOf } from './sort-keys.ts';

/** In the order in which SSIS numbers them. */
const operations = ['groupBy', 'count', 'countAll', 'countDistinct', 'sum', 'average', 'minimum', 'maximum'];
const scale = { typeConverter: 'KeyScaleType' };

export const aggregate: ComponentMapping = {
  kind: 'aggregate',
  title: 'Aggregate',
  classes: ['Aggregate'],
  guid: '5B201335',
  version: 3,
  inputs: { Input: 'Aggregate Input 1' },
  outputs: { Output: 'Aggregate Output 1' },

  read(reader) {
    for (const column of reader.outputs.flatMap(({ columns }) => columns)) {
      const operation = operations[column.number('AggregationType') ?? 0];
      if (!operation) unsupported(`${column.model.name} is an aggregation that Millrace does not know.`);
      column.set({ operation, comparison: readComparison(column.number('AggregationComparisonFlags')) });
      if (operation !== 'countAll') reader.readSource(column, 'AggregationColumnId');
    }
  },

  write(writer) {
    writer
      .add('KeyScale', 0, scale)
      .add('Keys', null)
      .add('CountDistinctScale', 0, scale)
      .add('CountDistinctKeys', null)
      .add('AutoExtendFactor', 25);
    for (const output of writer.outputs) output.add('KeyScale', 0, scale).add('Keys', null);
    for (const column of writer.outputs.flatMap(({ columns }) => columns)) {
      const { model } = column;
      const [operation, [source]] = [String(model.properties?.operation ?? 'groupBy'), writer.view.sourcesOf(model)];
      if (['minimum', 'maximum'].includes(operation) && source && familyOf(source.type) === 'text')
        writer.refuse(
          `takes the ${operation} of the text ${source.name}, which SSIS cannot. Use a Sort that removes duplicates.`,
        );
      column
        .addReference(
          'AggregationColumnId',
          operation === 'countAll' ? noColumn(writer.flow.id) : writer.sourceKey(model),
        )
        .add('AggregationType', operations.indexOf(operation), { typeConverter: 'AggregationType' })
        .add('IsBig', 1)
        .add('AggregationComparisonFlags', flagsOf(writer, model));
      if (operation === 'countDistinct') column.add('CountDistinctScale', 0, scale).add('CountDistinctKeys', null);
    }
  },
};
