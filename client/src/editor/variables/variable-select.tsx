import { type VisibleVariable, variablesInScope } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { type ReactElement, useContext, useState } from 'react';
import { useDocument } from '../../state/index.ts';
import { optionsOf, Select } from '../../ui/index.ts';
import { FieldScopeContext } from '../form/field-scope.ts';
import type { Declared } from './homes.ts';
import { useScope } from './use-scope.ts';
import { contents } from './value-fields.tsx';
import { VariableDialog } from './variable-dialog.tsx';

interface Purpose {
  /** Which of the variables that hold one value fit. */
  readonly values?: 'readable' | 'writable';
  readonly takesObjects?: boolean;
  /** What a new variable starts as. */
  readonly start?: Partial<Declared>;
}

/** What a setting does with its variable. */
const purposes = {
  read: { values: 'readable' },
  write: { values: 'writable' },
  readAny: { values: 'readable', takesObjects: true },
  writeAny: { values: 'writable', takesObjects: true },
  count: { values: 'writable', start: { type: dt('DT_I8'), value: '0' } },
  resultSet: { takesObjects: true, start: contents.object.settings },
} satisfies Record<string, Purpose>;

export type VariableUse = keyof typeof purposes;

/** The package's own come first, and then those of the event that is handled. */
export function useVariableNames(use: VariableUse): string[] {
  const { taskId } = useContext(FieldScopeContext);
  const { variables } = useScope(taskId);
  const declared = variablesInScope(useDocument(), taskId);
  const { values, takesObjects }: Purpose = purposes[use];
  const rankOf = ({ name, isGivenLater }: VisibleVariable): number =>
    name.startsWith('System::') ? 2 - Number(Boolean(isGivenLater)) : 0;
  const fitting = variables.filter(({ writable }) => values === 'readable' || (values === 'writable' && writable));
  const objects = [...declared].flatMap(([name, { isObject }]) => (isObject && takesObjects ? [name] : []));
  return [...objects, ...fitting.sort((a, b) => rankOf(a) - rankOf(b)).map(({ name }) => name)];
}

interface Props {
  readonly id?: string;
  readonly label: string;
  readonly value: string;
  readonly use: VariableUse;
  readonly placeholder?: string;
  /** Names that are not offered. */
  readonly except?: readonly string[];
  /** The choice can be taken back. */
  readonly mayBeNone?: boolean;
  onChange(name: string): void;
}

/** No variable has this name, since every name has a namespace. */
const another = 'new';

/** Offers the variables that fit, and makes a new one without leaving the editor. */
export function VariableSelect(props: Props): ReactElement {
  const { id, label, value, use, placeholder = 'Choose a variable…', except = [], mayBeNone, onChange } = props;
  const { start }: Purpose = purposes[use];
  const [isCreating, setIsCreating] = useState(false);
  const options = optionsOf(useVariableNames(use).filter((name) => !except.includes(name)));
  return (
    <>
      <Select
        id={id}
        aria-label={label}
        value={value}
        placeholder={value || placeholder}
        options={[
          ...(mayBeNone && value ? [{ value: '', label: 'None' }] : []),
          { value: another, label: 'New variable…' },
          ...options,
        ]}
        onChange={(chosen) => (chosen === another ? setIsCreating(true) : onChange(chosen))}
      />
      {isCreating && <VariableDialog start={start} onCreated={onChange} onClose={() => setIsCreating(false)} />}
    </>
  );
}
