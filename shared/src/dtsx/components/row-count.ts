import type { ComponentMapping } from '../flow/mapping.ts';

export const rowCount: ComponentMapping<{ variable: string }> = {
  kind: 'rowCount',
  title: 'Row Count',
  classes: ['RowCount'],
  guid: 'E2697D8C',
  hasSideEffects: true,
  inputs: { Input: 'Row Count Input 1' },
  outputs: { Output: 'Row Count Output 1' },

  read: (reader) => reader.set({ variable: reader.variable(reader.text('VariableName')) }),

  write: (writer) => writer.add('VariableName', writer.properties.variable),
};
