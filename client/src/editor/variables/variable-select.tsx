import { variablesInScope } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { type ReactElement, useContext, useState } from 'react';
import { useDocument } from '../../state/index.ts';
import { optionsOf, Select } from '../../ui/index.ts';
import { FieldScopeContext } from '../form/field-scope.ts';
import type { Declared } from './homes.ts';
import { useScope } from './use-scope.ts';
import { contents } from './value-fields.tsx';
import { VariableDialog } from './variable-dialog.tsx';

/** What a setting does with its variable, and so what a new one starts as. */
const starts = {
  read: {},
  write: {},
  count: { type: dt('DT_I8'), value: '0' },
  resultSet: contents.object.settings,
} satisfies Record<string, Partial<Declared>>;

export type VariableUse = keyof typeof starts;

/** The package's own come first. */
export function useVariableNames(use: VariableUse): string[] {
  const { taskId } = useContext(FieldScopeContext);
  const { variables } = useScope(taskId);
  const declared = variablesInScope(useDocument(), taskId);
  const isSystem = (name: string): number => Number(name.startsWith('System::'));
  const names =
    use === 'resultSet'
      ? [...declared].flatMap(([name, { isObject }]) => (isObject ? [name] : []))
      : variables.flatMap(({ name, writable }) => (writable || use === 'read' ? [name] : []));
  return names.sort((a, b) => isSystem(a) - isSystem(b));
}

interface Props {
  readonly id?: string;
  readonly label: string;
  readonly value: string;
  readonly use: VariableUse;
  onChange(name: string): void;
}

/** No variable has this name, since every name has a namespace. */
const another = 'new';

/** Offers the variables that fit, and makes a new one without leaving the editor. */
export function VariableSelect({ id, label, value, use, onChange }: Props): ReactElement {
  const [isCreating, setIsCreating] = useState(false);
  const options = optionsOf(useVariableNames(use));
  return (
    <>
      <Select
        id={id}
        aria-label={label}
        value={value}
        placeholder={value || 'Choose a variable…'}
        options={[...options, { value: another, label: 'New variable…' }]}
        onChange={(chosen) => (chosen === another ? setIsCreating(true) : onChange(chosen))}
      />
      {isCreating && <VariableDialog start={starts[use]} onCreated={onChange} onClose={() => setIsCreating(false)} />}
    </>
  );
}
