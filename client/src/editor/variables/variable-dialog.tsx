import { randomIds } from '@millrace/shared/document';
import { variableReference } from '@millrace/shared/expressions';
import { unboundedText } from '@millrace/shared/types';
import { type ReactElement, useState } from 'react';
import { optionsForTasks } from '../../control/wording.ts';
import { useAction, useDesigner, useDocument } from '../../state/index.ts';
import { Checkbox, Dialog, Notice, Select } from '../../ui/index.ts';
import { useEditConflict } from '../controls/edit-conflict.tsx';
import { Labelled, TextField } from '../controls/labelled.tsx';
import form from '../form/form.module.css';
import { type Declared, entriesOf, type Home, homes, type VariableEntry, variableHome } from './homes.ts';
import { ContentChoice, type DraftProps, exampleOf, ValueFields } from './value-fields.tsx';

interface Props {
  /** Absent for a new one. */
  readonly existing?: VariableEntry;
  /** What a new one starts with. */
  readonly start?: Partial<Declared>;
  /** Is given a new one's qualified name. */
  onCreated?(name: string): void;
  onClose(): void;
}

const blank: Declared = { name: '', type: unboundedText, value: '' };

function ScopeChoice({ draft, update }: DraftProps): ReactElement {
  const document = useDocument();
  const options = [{ value: '', label: 'The package' }, ...optionsForTasks(document, Object.keys(document.tasks))];
  return (
    <Labelled label="Scope">
      {(id) => (
        <Select
          id={id}
          value={draft.scope ?? ''}
          options={options}
          onChange={(to) => update({ scope: to || undefined })}
        />
      )}
    </Labelled>
  );
}

const ParameterFlags = ({ draft, update }: DraftProps): ReactElement => (
  <>
    <Checkbox
      label="Required: a run is refused while it has no value"
      checked={Boolean(draft.required)}
      onChange={(isOn) => update({ required: isOn || undefined })}
    />
    <Checkbox
      label="Sensitive: never saved, and given to each run"
      checked={Boolean(draft.sensitive)}
      onChange={(isOn) => update({ sensitive: isOn || undefined, value: null })}
    />
  </>
);

const VariableFlags = ({ draft, update }: DraftProps): ReactElement => (
  <>
    {!draft.isObject && (
      <Checkbox
        label="Read-only"
        checked={Boolean(draft.readOnly)}
        onChange={(isOn) => update({ readOnly: isOn || undefined })}
      />
    )}
    <Checkbox
      label="From the caller: shared with the calling package, which must have it"
      checked={Boolean(draft.fromCaller)}
      onChange={(isOn) => update({ fromCaller: isOn || undefined })}
    />
    <Checkbox
      label="Raise OnVariableValueChanged when it changes"
      checked={Boolean(draft.raisesChangedEvent)}
      onChange={(isOn) => update({ raisesChangedEvent: isOn || undefined })}
    />
  </>
);

export function VariableDialog({ existing, start, onCreated, onClose }: Props): ReactElement {
  const [home, setHome] = useState(existing?.home ?? variableHome);
  const [draft, setDraft] = useState(existing?.variable ?? { ...blank, ...start });
  const action = useAction();
  const conflict = useEditConflict(existing?.variable, { saveMine: () => action.run('save', save), load: setDraft });
  const update = (changes: Partial<Declared>): void => setDraft((earlier) => ({ ...earlier, ...changes }));
  const name = draft.name.trim();
  const namespace = draft.namespace ?? home.namespace;

  /** Only what variables and parameters have in common goes along. */
  function moveTo(chosen: Home): void {
    setHome(chosen);
    setDraft({ name: draft.name, type: draft.type, value: draft.value, description: draft.description });
  }

  async function save(): Promise<void> {
    const { history, environment } = useDesigner.getState();
    const isRival = ({ id, variable, home: its }: VariableEntry): boolean =>
      id !== existing?.id && its === home && variable.scope === draft.scope && variable.namespace === draft.namespace;
    if (!/^(?!.*::)[^[\]]+$/.test(name)) throw new Error('It needs a name, without brackets or "::".');
    if (entriesOf(history.present, environment.workspace).some((each) => isRival(each) && each.variable.name === name))
      throw new Error(`${namespace}::${name} is already there.`);
    if (draft.expression?.trim() === '') throw new Error('Give it an expression, or let it hold a value.');
    const example = exampleOf(draft.type);
    const isBlank = example !== undefined && draft.value?.trim() === '';
    if (isBlank && draft.expression === undefined)
      throw new Error(`Give it a value, such as ${example}, or tick NULL.`);
    const declared = { ...draft, name, value: isBlank ? null : draft.value };
    if (!(await home.put(existing?.id ?? randomIds(name), declared, conflict.mayReplace))) return;
    onCreated?.(`${namespace}::${name}`);
    onClose();
  }

  return (
    <Dialog
      title={existing ? `Edit ${existing.variable.name}` : 'New variable or parameter'}
      width={520}
      onClose={onClose}
      onSubmit={() => action.run('save', save)}
      submit={{ label: existing ? 'Save' : 'Create', busy: Boolean(action.busy) }}
    >
      <div className={form.form}>
        <TextField
          label="Name"
          help={variableReference(`${namespace}::${name || 'Name'}`)}
          value={draft.name}
          onChange={(text) => update({ name: text })}
        />
        <Labelled label="Kind" help={home.help}>
          {(id) => (
            <Select
              id={id}
              value={home.namespace}
              disabled={Boolean(existing)}
              options={homes.map((each) => ({ value: each.namespace, label: each.title }))}
              onChange={(chosen) => moveTo(homes.find((each) => each.namespace === chosen) ?? home)}
            />
          )}
        </Labelled>
        {home === variableHome && <ContentChoice draft={draft} update={update} />}
        {home === variableHome && <ScopeChoice draft={draft} update={update} />}
      </div>
      <ValueFields draft={draft} update={update} />
      {home !== variableHome && <ParameterFlags draft={draft} update={update} />}
      {home === variableHome && draft.expression === undefined && <VariableFlags draft={draft} update={update} />}
      <TextField
        label="Description"
        value={draft.description ?? ''}
        onChange={(text) => update({ description: text || undefined })}
      />
      {conflict.notice}
      {action.error && <Notice tone="error">{action.error}</Notice>}
    </Dialog>
  );
}
