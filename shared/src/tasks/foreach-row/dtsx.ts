import type * as z from 'zod';
import { variablesInScope } from '../../document/index.ts';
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
    const { reader, id, xml } = reading;
    const { EnumType = modes.firstTable, VarName } = find(xml, path)?.attributes ?? {};
    const mode = nameFor(modes, EnumType) ?? unsupported(`Millrace does not know its mode, ${EnumType}.`);
    const [columns, variables] = [readVariableMappings(reading), variablesInScope(reader.document, id)];
    // Over a recordset, SSIS turns through rows in every mode. Only then can a loop over tables take plain values.
    const isOverRecordset = mode === 'tables' && columns.some(({ variable }) => !variables.get(variable)?.isObject);
    return { source: reader.variableName(VarName, id), mode: isOverRecordset ? 'firstTable' : mode, columns };
  },

  write(writing) {
    const { source, mode, columns } = writing.properties;
    const data = element('FEEADO', { EnumType: modes[mode], VarName: source });
    writeLoop(writing, managedEnumerator(writing, 'ADO'), data, columns);
  },
};
