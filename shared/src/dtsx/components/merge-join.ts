import { keyOf } from '../carry/references.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { nameFor } from '../settings.ts';
import { arrivingKey, checkOrder, flagsOf, keyPositionOf } from './sort-keys.ts';

const joinTypes = { full: 0, left: 1, inner: 2 };

export const mergeJoin: ComponentMapping<{ joinType: keyof typeof joinTypes; treatNullsAsEqual: boolean }> = {
  kind: 'mergeJoin',
  title: 'Merge Join',
  classes: ['MergeJoin'],
  version: 1,
  hasSideEffects: true,
  inputs: { Left: 'Merge Join Left Input', Right: 'Merge Join Right Input' },
  outputs: { Output: 'Merge Join Output' },

  read(reader) {
    reader.set({
      joinType: nameFor(joinTypes, reader.number('JoinType')),
      treatNullsAsEqual: reader.flag('TreatNullsAsEqual'),
    });
    for (const column of reader.inputs.flatMap(({ columns }) => columns))
      column.set(arrivingKey(reader, column.xml, reader.number('NumKeyColumns')));
    for (const column of reader.output().columns) reader.readSource(column, 'InputColumnID');
  },

  write(writer) {
    const { joinType, treatNullsAsEqual } = writer.properties;
    writer
      .add('JoinType', joinTypes[joinType], { typeConverter: 'JoinType' })
      .add('NumKeyColumns', writer.input('Left').model.columns.filter(keyPositionOf).length)
      .add('TreatNullsAsEqual', treatNullsAsEqual)
      .add('MaxBuffersPerInput', 5);
    for (const { name, columns } of writer.component.inputs) {
      const keys = columns.filter(keyPositionOf);
      for (const key of keys) flagsOf(writer, key);
      checkOrder(writer, name, keys, (key) => key.lineageId);
    }
    // Unlike any other, this reference is to the input column and not to its origin.
    const inputColumns = writer.inputs.flatMap(({ columns }) => columns);
    for (const column of writer.output().columns) {
      const source = inputColumns.find(({ part }) => column.model.sources?.[part.port] === part.column);
      column.addReference('InputColumnID', keyOf(source?.xml));
    }
  },
};
