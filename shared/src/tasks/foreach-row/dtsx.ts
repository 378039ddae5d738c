import type * as z from 'zod';
import { unsupported } from '../../dtsx/report.ts';
import { enumeratorData, readVariableMappings, writeLoop } from '../../dtsx/tasks/foreach.ts';
import { managedClass, type TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find, integerIn } from '../../dtsx/xml/element.ts';
import type { foreachRow as definition } from '../index.ts';

const path = `${enumeratorData}/FEEADO`;
const firstTable = 'EnumerateRowsInFirstTable';
const legacyClass = managedClass('Runtime.Enumerators.ADO.ForEachADOEnumerator', 'ForEachADOEnumerator');

export const foreachRow: TaskMapping<z.output<typeof definition.properties>> = {
  kind: 'foreachRow',
  classes: ['STOCK:FOREACHLOOP'],
  matches: (xml) => find(xml, path) !== undefined,

  read(reading) {
    const { EnumType = firstTable, VarName } = find(reading.xml, path)?.attributes ?? {};
    if (EnumType !== firstTable) unsupported('It loops over several tables, and a result set in Millrace has one.');
    return { source: reading.reader.variableName(VarName, reading.id), columns: readVariableMappings(reading) };
  },

  write(writing) {
    const { writer, id, task, properties } = writing;
    for (const { column } of properties.columns.filter(({ column }) => integerIn(column) === undefined)) {
      const message = `${task.name} takes the column ${column} by name, which SSIS cannot. Give its position from 0.`;
      writer.refuse(message, { task: id });
    }
    const data = element('FEEADO', { EnumType: firstTable, VarName: properties.source });
    writeLoop(writing, writer.isLegacy ? legacyClass : 'Microsoft.ForEachADOEnumerator', data, properties.columns);
  },
};
