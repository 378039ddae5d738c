import type { ComponentMapping } from '../flow/mapping.ts';
import { arrivingKey, checkOrder, flagsOf, keyPositionOf } from './sort-keys.ts';
import { readStack, writeStack } from './stacking.ts';

export const merge: ComponentMapping = {
  kind: 'merge',
  title: 'Merge',
  classes: ['Merge'],
  guid: '36E0E750',
  version: 1,
  inputs: { 'Input 1': 'Merge Input 1', 'Input 2': 'Merge Input 2' },
  outputs: { Output: 'Merge Output 1' },

  read(reader) {
    readStack(reader);
    const { columns } = reader.output();
    const claimed = columns.filter(({ xml }) => Number(xml.attributes.sortKeyPosition));
    for (const column of claimed) column.set(arrivingKey(reader, column.xml));
    if (claimed.length > 0) return;
    for (const { xml, model } of reader.input('Input 1').columns)
      columns.find((each) => each.model.sources?.['Input 1'] === model.lineageId)?.set(arrivingKey(reader, xml));
  },

  write(writer) {
    writeStack(writer);
    const keys = writer.output().model.columns.filter(keyPositionOf);
    for (const key of keys) flagsOf(writer, key);
    for (const { name } of writer.component.inputs) checkOrder(writer, name, keys, (key) => key.sources?.[name]);
  },
};
