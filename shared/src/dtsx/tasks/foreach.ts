import type { ColumnBinding } from '../../tasks/index.ts';
import { guidFrom } from '../carry/foreign.ts';
import { dts, dtsAttribute, findAll, integerIn, type XmlElement } from '../xml/element.ts';
import { managedClass, objectData, type TaskReading, type TaskWriting } from './mapping.ts';

// What the Foreach loops share: an enumerator, and the variables that take each item's values.

export const enumeratorData = 'ForEachEnumerator/ObjectData';

export const readVariableMappings = ({ reader, id, xml }: TaskReading): ColumnBinding[] =>
  findAll(xml, 'ForEachVariableMappings/ForEachVariableMapping').map((each) => ({
    column: dtsAttribute(each, 'ValueIndex') ?? '0',
    variable: reader.variableName(dtsAttribute(each, 'VariableName'), id),
  }));

/** The class of an enumerator that is written in .NET, from a word such as `ADO`. */
export function managedEnumerator({ writer }: TaskWriting<unknown>, word: string): string {
  const name = `ForEach${word}Enumerator`;
  return writer.isLegacy ? managedClass(`Runtime.Enumerators.${word}.${name}`, name) : `Microsoft.${name}`;
}

export function writeLoop(
  { writer, id, task, xml }: TaskWriting<unknown>,
  enumerator: string,
  data: XmlElement,
  bindings: readonly ColumnBinding[],
): void {
  for (const { column } of bindings.filter(({ column }) => integerIn(column) === undefined)) {
    const message = `${task.name} takes the column ${column} by name, which SSIS cannot. Give its position from 0.`;
    writer.refuse(message, { task: id });
  }
  const identity = (seed: string): Record<string, string> => ({ DTSID: guidFrom(seed), ObjectName: guidFrom(seed) });
  const mappings = bindings.map(({ column, variable }, index) =>
    dts('ForEachVariableMapping', {
      CreationName: '',
      ...identity(`${id} ${index}`),
      ValueIndex: column,
      VariableName: variable,
    }),
  );
  xml.children.push(
    dts('ForEachEnumerator', { CreationName: enumerator, ...identity(`${id} enumerator`) }, [objectData(data)]),
    dts('ForEachVariableMappings', {}, mappings),
  );
}
