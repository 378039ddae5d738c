import type * as z from 'zod';
import { unsupported } from '../../dtsx/report.ts';
import { nameFor } from '../../dtsx/settings.ts';
import { enumeratorData, managedEnumerator, readVariableMappings, writeLoop } from '../../dtsx/tasks/foreach.ts';
import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find } from '../../dtsx/xml/element.ts';
import type { foreachRow as definition } from '../index.ts';

const path = `${enumeratorData}/FEEADO`;
const modes = { firstTable: 'EnumerateRowsInFirstTable', allRows: 'EnumerateAllRows', tables: 'EnumerateTables' };

export const foreachRow: TaskMapping<z.output<typeof definition.properties>> = {
  kind: 'foreachRow',
  classes: ['STOCK:FOREACHLOOP'],
  enumeratorExpressions: { source: 'DataObjectVariable', mode: 'Type' },
  matches: (xml) => find(xml, path) !== undefined,

  read(reading) {
    const { EnumType = modes.firstTable, VarName } = find(reading.xml, path)?.attributes ?? {};
    return {
      source: reading.reader.variableName(VarName, reading.id),
      mode: nameFor(modes, EnumType) ?? unsupported(`Millrace does not know its mode, ${EnumType}.`),
      columns: readVariableMappings(reading),
    };
  },

  write(writing) {
    const { source, mode, columns } = writing.properties;
    const data = element('FEEADO', { EnumType: modes[mode], VarName: source });
    writeLoop(writing, managedEnumerator(writing, 'ADO'), data, columns);
  },
};
