import { variablesInScope } from '@millrace/shared/document';
import { type ReactElement, useState } from 'react';
import { useScope } from '../../editor/variables/use-scope.ts';
import { VariableDialog } from '../../editor/variables/variable-dialog.tsx';
import { useDocument } from '../../state/index.ts';
import { Select } from '../../ui/index.ts';
import { useTask } from './context.ts';

/** What a setting does with its variable. */
export type VariableUse = 'read' | 'write' | 'resultSet';

interface Props {
  readonly id?: string;
  readonly label: string;
  readonly value: string;
  readonly use: VariableUse;
  onChange(name: string): void;
}

/** No variable has this name, since every name has a namespace. */
const another = 'new';

/** Offers the variables that fit, and makes a new one without leaving the task. */
export function VariableSelect({ id, label, value, use, onChange }: Props): ReactElement {
  const taskId = useTask().id;
  const { variables } = useScope(taskId);
  const declared = variablesInScope(useDocument(), taskId);
  const [isCreating, setIsCreating] = useState(false);
  const isSystem = (name: string): number => Number(name.startsWith('System::'));
  const names =
    use === 'resultSet'
      ? [...declared].flatMap(([name, { isObject }]) => (isObject ? [name] : []))
      : variables.flatMap(({ name, writable }) => (writable || use === 'read' ? [name] : []));
  const options = names.sort((a, b) => isSystem(a) - isSystem(b)).map((name) => ({ value: name, label: name }));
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
      {isCreating && (
        <VariableDialog isObject={use === 'resultSet'} onCreated={onChange} onClose={() => setIsCreating(false)} />
      )}
    </>
  );
}
