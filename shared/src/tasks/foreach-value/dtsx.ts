import type * as z from 'zod';
import { enumeratorData, managedEnumerator, readVariableMappings, writeLoop } from '../../dtsx/tasks/foreach.ts';
import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find } from '../../dtsx/xml/element.ts';
import type { foreachValue as definition } from '../index.ts';

const path = `${enumeratorData}/FEEFVE`;

export const foreachValue: TaskMapping<z.output<typeof definition.properties>> = {
  kind: 'foreachValue',
  classes: ['STOCK:FOREACHLOOP'],
  enumeratorExpressions: { source: 'VariableName' },
  matches: (xml) => find(xml, path) !== undefined,

  read: (reading) => ({
    source: reading.reader.variableName(find(reading.xml, path)?.attributes.VariableName, reading.id),
    columns: readVariableMappings(reading),
  }),

  write(writing) {
    const { source, columns } = writing.properties;
    writeLoop(writing, managedEnumerator(writing, 'FromVar'), element('FEEFVE', { VariableName: source }), columns);
  },
};
