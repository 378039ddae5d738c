import type { ComponentView } from '../../analysis/component-view.ts';
import { groupedBy, nameGiver } from '../../document/index.ts';
import type { ScriptColumn, ScriptShape } from '../../plan/index.ts';
import type { ScriptProperties } from './properties.ts';

export type ScriptView = ComponentView<ScriptProperties>;

type AnyScriptView = ComponentView<VariableLists>;

type OwnedColumn = ScriptColumn & { readonly owner: string };

/**
 * Names the columns of one row, by lineage id. Columns that share a name all become `Owner.Name`: were one to keep
 * the short name, a script could come to read the other without a word.
 */
function uniqueNames(columns: readonly OwnedColumn[]): Map<string, string> {
  const byName = groupedBy(columns, ({ name }) => name);
  const giveName = nameGiver(byName.keys());
  return new Map(
    columns.map(({ id, name, owner }) => [id, byName.get(name)?.length === 1 ? name : giveName(`${owner}.${name}`)]),
  );
}

function selectedColumns(view: AnyScriptView): OwnedColumn[] {
  return view.component.inputs
    .flatMap(({ name }) => view.selectedColumns(name))
    .map(({ selection, column }) => ({
      ...column,
      owner: column.componentName,
      writable: selection.usage === 'readWrite',
    }));
}

export type VariableLists = Pick<ScriptProperties, 'readOnlyVariables' | 'readWriteVariables'>;

/** Those among `variables` that a script lists, each with whether it may set it. */
export function listedAmong<Variable extends { readonly name: string }>(
  variables: readonly Variable[],
  { readOnlyVariables, readWriteVariables }: VariableLists,
): (Variable & { writable: boolean })[] {
  return variables.flatMap((variable) => {
    const writable = readWriteVariables.includes(variable.name);
    return writable || readOnlyVariables.includes(variable.name) ? [{ ...variable, writable }] : [];
  });
}

/** The one account of a script's columns, outputs and variables, for both its editor and its run. */
export function shapeOf(view: AnyScriptView): ScriptShape {
  const selected = selectedColumns(view);
  const outputs = view.component.outputs.map(({ name, synchronousWith, exclusionGroup = 0, columns }) => {
    const { byId } = view.outputColumns(name);
    const synchronous = synchronousWith !== undefined;
    const own = columns
      .flatMap(({ id }) => byId.get(id) ?? [])
      .map((each) => ({ ...each, owner: name, writable: true }));
    return { name, synchronous, exclusionGroup: synchronous ? exclusionGroup : 0, columns: own };
  });
  const inputRow = [...selected, ...outputs.flatMap(({ synchronous, columns }) => (synchronous ? columns : []))];
  const rows = [inputRow, ...outputs.flatMap(({ synchronous, columns }) => (synchronous ? [] : [columns]))];
  const names = new Map(rows.flatMap((columns) => [...uniqueNames(columns)]));
  const named = (columns: readonly ScriptColumn[]): ScriptColumn[] =>
    columns.map(({ id, name, type, writable }) => ({ id, name: names.get(id) ?? name, type, writable }));
  return {
    inputColumns: named(selected),
    outputs: outputs.map((output) => ({ ...output, columns: named(output.columns) })),
    variables: listedAmong(view.variables, view.properties).map(({ name, type, writable }) => ({
      name,
      type,
      writable,
    })),
  };
}

/** The members of `row`: the selected input columns, then the own columns of each synchronous output. */
export const rowColumnsOf = ({ inputColumns, outputs }: ScriptShape): ScriptColumn[] => [
  ...inputColumns,
  ...outputs.flatMap(({ synchronous, columns }) => (synchronous ? columns : [])),
];

/** `User::Total` is `variables.User.Total`: this gives each namespace with its members, under their short names. */
export function namespacesOf<Variable extends { readonly name: string }>(
  variables: readonly Variable[],
): [string, Variable[]][] {
  const namespaces = new Map<string, Variable[]>(['User', '$Package', '$Project', 'System'].map((name) => [name, []]));
  for (const variable of variables) {
    const [namespace = '', ...rest] = variable.name.split('::');
    namespaces.set(namespace, [...(namespaces.get(namespace) ?? []), { ...variable, name: rest.join('::') }]);
  }
  return [...namespaces];
}
