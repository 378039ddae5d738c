import { randomIds, type Variable } from '@millrace/shared/document';
import { variableReference } from '@millrace/shared/expressions';
import { familyOf, type TypeFamily, unboundedText } from '@millrace/shared/types';
import { type ReactElement, useState } from 'react';
import { Button, Checkbox, Dialog, Notice, Select, TextInput } from '../../ui/index.ts';
import { Labelled } from '../controls/labelled.tsx';
import { TypeForm } from '../controls/type-picker.tsx';
import { useAction } from '../controls/use-request.ts';
import form from '../form/form.module.css';
import { homes, type VariableEntry } from './homes.ts';

const examples: Record<TypeFamily, string | undefined> = {
  text: undefined,
  boolean: 'true',
  integer: '-1234',
  decimal: '-1234.50',
  float: '1.5e3',
  date: '2024-03-01',
  time: '08:00:00',
  timestamp: '2024-03-01 08:00:00',
  guid: '{6F9619FF-8B86-D011-B42D-00C04FC964FF}',
  binary: '0AFF',
};

interface Props {
  /** Absent for a new one. */
  readonly existing: VariableEntry | undefined;
  readonly entries: readonly VariableEntry[];
  onClose(): void;
}

export function VariableDialog({ existing, entries, onClose }: Props): ReactElement {
  const [home, setHome] = useState(existing?.home ?? homes[0]);
  const [draft, setDraft] = useState<Variable>(existing?.variable ?? { name: '', type: unboundedText, value: '' });
  const action = useAction();
  const update = (changes: Partial<Variable>): void => setDraft({ ...draft, ...changes });
  const name = draft.name.trim();
  const example = examples[familyOf(draft.type)];

  async function save(): Promise<void> {
    const rivals = entries.filter((entry) => entry.home === home && entry.variable.scope === draft.scope);
    if (!/^(?!.*::)[^[\]]+$/.test(name)) throw new Error('It needs a name, without brackets or "::".');
    if (rivals.some(({ id, variable }) => id !== existing?.id && variable.name === name)) {
      throw new Error(`${home.namespace}::${name} is already there.`);
    }
    if (example && draft.value?.trim() === '') throw new Error(`Give it a value, such as ${example}, or tick NULL.`);
    if (await home.put(existing?.id ?? randomIds(name), { ...draft, name })) onClose();
  }

  return (
    <Dialog
      title={existing ? `Edit ${existing.variable.name}` : 'New variable or parameter'}
      onClose={onClose}
      onSubmit={() => action.run('save', save)}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={Boolean(action.busy)}>
            {existing ? 'Save' : 'Create'}
          </Button>
        </>
      }
    >
      <div className={form.form}>
        <Labelled label="Name" help={variableReference(`${home.namespace}::${name || 'Name'}`)}>
          {(id) => <TextInput id={id} value={draft.name} onChange={({ target }) => update({ name: target.value })} />}
        </Labelled>
        <Labelled label="Kind" help={home.help}>
          {(id) => (
            <Select
              id={id}
              value={home.namespace}
              disabled={Boolean(existing)}
              options={homes.map(({ namespace, title }) => ({ value: namespace, label: title }))}
              onChange={(chosen) => setHome(homes.find(({ namespace }) => namespace === chosen) ?? home)}
            />
          )}
        </Labelled>
      </div>
      <TypeForm type={draft.type} onChange={(type) => update({ type })} />
      <Labelled label="Value" help={example && `Written like ${example}`}>
        {(id) => (
          <div className={form.row}>
            <TextInput
              id={id}
              value={draft.value ?? ''}
              disabled={draft.value === null}
              onChange={({ target }) => update({ value: target.value })}
            />
            <Checkbox
              label="NULL"
              checked={draft.value === null}
              onChange={(isNull) => update({ value: isNull ? null : '' })}
            />
          </div>
        )}
      </Labelled>
      <Labelled label="Description">
        {(id) => (
          <TextInput
            id={id}
            value={draft.description ?? ''}
            onChange={({ target }) => update({ description: target.value || undefined })}
          />
        )}
      </Labelled>
      {action.error && <Notice tone="error">{action.error}</Notice>}
    </Dialog>
  );
}
