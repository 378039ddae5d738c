import { readExpression, writeExpression } from '../flow/expressions.ts';
import { type ComponentMapping, portsWithErrors } from '../flow/mapping.ts';

export const derivedColumn: ComponentMapping = {
  kind: 'derivedColumn',
  title: 'Derived Column',
  classes: ['DerivedColumn'],
  guid: '49928E82',
  ...portsWithErrors('Derived Column'),

  read(reader) {
    const replaced = reader.input().columns.filter(({ model }) => model.usage === 'readWrite');
    for (const column of [...replaced, ...reader.output().columns])
      column.model.expression = readExpression(reader, column);
  },

  write(writer) {
    const replaced = writer.input().columns.filter(({ model }) => model.usage === 'readWrite');
    for (const column of [...replaced, ...writer.output().columns]) {
      writeExpression(writer, column, column.model.expression);
      writer.dispose(column, 'Computation');
    }
  },
};
