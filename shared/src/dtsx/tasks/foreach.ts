import type { ColumnBinding } from '../../tasks/index.ts';
import { guidFrom } from '../carry/foreign.ts';
import { dts, dtsAttribute, findAll, type XmlElement } from '../xml/element.ts';
import { objectData, type TaskReading, type TaskWriting } from './mapping.ts';

// What the Foreach loops share: an enumerator, and the variables that take each item's values.

export const enumeratorData = 'ForEachEnumerator/ObjectData';

export const readVariableMappings = ({ reader, id, xml }: TaskReading): ColumnBinding[] =>
  findAll(xml, 'ForEachVariableMappings/ForEachVariableMapping').map((each) => ({
    column: dtsAttribute(each, 'ValueIndex') ?? '0',
    variable: reader.variableName(dtsAttribute(each, 'VariableName'), id),
  }));

export function writeLoop(
  { id, xml }: TaskWriting<unknown>,
  enumerator: string,
  data: XmlElement,
  bindings: readonly ColumnBinding[],
): void {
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
