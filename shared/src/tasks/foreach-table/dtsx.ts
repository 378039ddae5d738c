import type * as z from 'zod';
import { providerOf } from '../../dtsx/connections/mapping.ts';
import { unsupported } from '../../dtsx/report.ts';
import { enumeratorData, managedEnumerator, readVariableMappings, writeLoop } from '../../dtsx/tasks/foreach.ts';
import type { TaskMapping, TaskReading, TaskWriting } from '../../dtsx/tasks/mapping.ts';
import { element, find, findAll, isTrue, type XmlElement } from '../../dtsx/xml/element.ts';
import { placeOfColumn } from '../bindings.ts';
import { type foreachTable as definition, type Restriction, schemaColumns } from './index.ts';

type Properties = z.output<typeof definition.properties>;
type Collection = Properties['collection'];

const path = `${enumeratorData}/FEESchemaRowset`;

/** There is an element for each column that can be restricted, in order. One that was misread would widen the loop. */
const readRestrictions = ({ reader, id }: TaskReading, data: XmlElement, collection: Collection): Restriction[] =>
  data.children.flatMap(({ attributes }, position) => {
    const { Assign = 'True', Source = 'DirectInput', Value = '', ...unknown } = attributes;
    if (Object.keys(unknown).length > 0 || !['DirectInput', 'Variable'].includes(Source))
      unsupported('It has a restriction that Millrace cannot read.');
    if (!isTrue(Assign) || Value === '') return [];
    const column = schemaColumns[collection][position] ?? unsupported('It has a restriction that Millrace lacks.');
    const variable = Source === 'Variable' ? reader.variableName(Value, id) : '';
    return { column, value: variable ? '' : Value, variable };
  });

function writeRestrictions({ writer, id, task, properties }: TaskWriting<Properties>): XmlElement[] {
  return schemaColumns[properties.collection].map((column) => {
    const [first, second] = properties.restrictions.filter((each) => each.column === column);
    if (second) writer.refuse(`${task.name} restricts ${column} twice, which SSIS cannot. Remove one.`, { task: id });
    return element('Restriction', {
      Assign: first ? 'True' : 'False',
      Source: first?.variable ? 'Variable' : 'DirectInput',
      Value: first?.variable || (first?.value ?? ''),
    });
  });
}

export const foreachTable: TaskMapping<Properties> = {
  kind: 'foreachTable',
  classes: ['STOCK:FOREACHLOOP'],
  enumeratorExpressions: { collection: 'Schema' },
  matches: (xml) => find(xml, path) !== undefined,

  read(reading) {
    const [data = element('none')] = findAll(reading.xml, path);
    const { Connection, Schema = '' } = data.attributes;
    const collection =
      (Object.keys(schemaColumns) as Collection[]).find((each) => each.toLowerCase() === Schema.toLowerCase()) ??
      unsupported(`It loops over the schema collection "${Schema}", and Millrace lists tables, views and columns.`);
    const columns = readVariableMappings(reading);
    const lacking = columns.find(({ column }) => placeOfColumn(column, schemaColumns[collection]) === undefined);
    if (lacking) unsupported(`It takes column ${lacking.column} of ${collection}, which Millrace does not list.`);
    const restrictions = readRestrictions(reading, data, collection);
    reading.task.connection = reading.reader.findConnection(Connection, 'sqlserver');
    const sheetsAsTables = reading.reader.connection(reading.task.connection)?.kind === 'file';
    return { collection, restrictions, columns, sheetsAsTables };
  },

  write(writing) {
    const { writer, id, task, properties } = writing;
    const { collection, columns } = properties;
    const connection = writer.connection(task.connection);
    if (connection && providerOf(connection) !== 'ADO.NET') {
      const cause = `In SSIS, ${task.name} needs an ADO.NET connection manager, which ${connection.name} is not.`;
      writer.note(`${cause} Give it one in Visual Studio.`, { task: id });
    }
    if (connection?.kind === 'file' && !properties.sheetsAsTables)
      writer.note(`In SSIS, ${task.name} gives each sheet as Sheet1$, in the order of those names.`, { task: id });
    const attributes = { Connection: writer.connectionGuid(task.connection), Schema: collection };
    const data = element('FEESchemaRowset', attributes, writeRestrictions(writing));
    const byPosition = columns.map(({ column, variable }) => ({
      column: String(placeOfColumn(column, schemaColumns[collection]) ?? column),
      variable,
    }));
    writeLoop(writing, managedEnumerator(writing, 'SchemaRowset'), data, byPosition);
  },
};
