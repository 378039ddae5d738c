import type { ScriptView } from '@millrace/shared/components/script';
import { formatType } from '@millrace/shared/types';
import type { Change } from '../context.ts';

/** A column that arrives at a script, which can be selected without leaving the code. */
export interface ArrivingColumn {
  readonly name: string;
  readonly typeName: string;
  readonly isSelected: boolean;
  use(usage: 'readOnly' | 'readWrite'): void;
}

export interface InputColumns {
  readonly columns: readonly ArrivingColumn[];
  readonly mayBeWritten: boolean;
}

/** A name that several columns have is left out: those are told apart in the list of input columns. */
export function inputColumnsOf(view: ScriptView, change: (change: Change) => void): InputColumns {
  const columns = view.component.inputs.flatMap((input) => {
    const arriving = view.getVirtualInput(input.name).columns;
    const names = arriving.map(({ name }) => name);
    const selected = new Set(input.columns.map(({ lineageId }) => lineageId));
    return arriving
      .filter(({ name }) => names.indexOf(name) === names.lastIndexOf(name))
      .map(
        ({ id, name, type }): ArrivingColumn => ({
          name,
          typeName: formatType(type),
          isSelected: selected.has(id),
          use: (usage) => change((component) => component.input(input.name).setUsageType(id, usage)),
        }),
      );
  });
  return { columns, mayBeWritten: view.surroundings.definition.allows?.includes('readWrite') ?? false };
}
