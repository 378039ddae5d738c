import type { ComponentMapping } from '../flow/mapping.ts';

export const copyColumn: ComponentMapping = {
  kind: 'copyColumn',
  title: 'Copy Column',
  classes: ['CopyMap'],
  inputs: { Input: 'Copy Column Input' },
  outputs: { Output: 'Copy Column Output' },

  read(reader) {
    for (const column of reader.output().columns) reader.readSource(column, 'copyColumnId');
  },

  write(writer) {
    for (const column of writer.output().columns) column.addReference('copyColumnId', writer.sourceKey(column.model));
  },
};
