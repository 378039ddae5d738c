import type * as z from 'zod';
import { enumeratorData, readVariableMappings, writeLoop } from '../../dtsx/tasks/foreach.ts';
import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { readValue, variableTypeOf, writeValue } from '../../dtsx/variable-values.ts';
import { element, find, findAll, integerIn, type XmlElement } from '../../dtsx/xml/element.ts';
import { unboundedText } from '../../types/index.ts';
import type { foreachItem as definition } from '../index.ts';

const path = `${enumeratorData}/FEIEItems`;

export const foreachItem: TaskMapping<z.output<typeof definition.properties>> = {
  kind: 'foreachItem',
  classes: ['STOCK:FOREACHLOOP'],
  matches: (xml) => find(xml, path) !== undefined,

  read: (reading) => ({
    items: findAll(reading.xml, `${path}/FEIEItem`).map((item) =>
      findAll(item, 'FEIEItemValue').map(
        ({ attributes: { Type, Value = '' } }) => readValue(Type, Value, 'variant').value ?? '',
      ),
    ),
    columns: readVariableMappings(reading),
  }),

  // SSIS converts nothing, so a column gets the type of the variable that it fills.
  write(writing) {
    const { writer, id, properties } = writing;
    const { items, columns } = properties;
    const cell = (text: string, position: number): XmlElement => {
      const { variable = '' } = columns.find(({ column }) => integerIn(column) === position) ?? {};
      const type = writer.variable(variable, id)?.type ?? unboundedText;
      const Type = String(variableTypeOf(type).variant);
      const Value = writeValue(type, readValue(Type, text, 'variant').value, 'variant');
      return element('FEIEItemValue', { Type, Value });
    };
    const data = element(
      'FEIEItems',
      {},
      items.map((item) => element('FEIEItem', {}, item.map(cell))),
    );
    const enumerator = writer.isLegacy ? 'DTS.ForEachItemEnumerator.3' : 'Microsoft.ForEachItemEnumerator';
    writeLoop(writing, enumerator, data, columns);
  },
};
