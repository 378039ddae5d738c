import { lifecycle, namespacesOf, rowColumnsOf } from '@millrace/shared/components/script';
import type { ScriptPort, ScriptVariable } from '@millrace/shared/plan';
import { exactRange, familyOf, firstYear, formatType, fractionDigits, isTemporal } from '@millrace/shared/types';
import type { ScriptRequest } from '../script-host.ts';
import type { Field, Setup } from './protocol.ts';

export function fieldOf({ name, type, writable }: ScriptVariable): Field {
  const { min, max, scale } = exactRange(type);
  return {
    name,
    writable,
    kind: type.kind,
    family: familyOf(type),
    typeName: formatType(type),
    length: type.length,
    scale: isTemporal(type) ? fractionDigits(type) : scale,
    min: String(min),
    max: String(max),
    firstYear: firstYear(type),
  };
}

function rowsTakenBy({ synchronous, exclusionGroup }: ScriptPort): Setup['outputs'][number]['takes'] {
  if (!synchronous) return 'added';
  return exclusionGroup === 0 ? 'all' : 'directed';
}

export const setupOf = ({ script, variables }: ScriptRequest): Setup => ({
  lifecycle,
  row: rowColumnsOf(script).map(fieldOf),
  inputWidth: script.inputColumns.length,
  outputs: script.outputs.map((port) => ({
    name: port.name,
    takes: rowsTakenBy(port),
    columns: port.columns.map(fieldOf),
  })),
  namespaces: namespacesOf(script.variables).map(([namespace, members]) => ({
    name: namespace,
    fields: members.map(fieldOf),
    values: members.map(({ name }) => variables.get(`${namespace}::${name}`)?.value ?? null),
  })),
});
