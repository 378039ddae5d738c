import type { ComponentMapping } from '../flow/mapping.ts';

export const recordsetDestination: ComponentMapping<{ variable: string }> = {
  kind: 'recordsetDestination',
  title: 'Recordset Destination',
  classes: ['RecordsetDestination'],
  hasSideEffects: true,
  inputs: { Input: 'Recordset Destination Input' },

  read: (reader) => reader.set({ variable: reader.variable(reader.text('VariableName')) }),

  write: (writer) => writer.add('VariableName', writer.properties.variable),
};
