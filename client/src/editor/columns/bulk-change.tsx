import type { Id } from '@millrace/shared/document';
import type { ComponentEditor } from '@millrace/shared/editing';
import type { DataType } from '@millrace/shared/types';
import { type ReactElement, useState } from 'react';
import { tryEdit } from '../../state/index.ts';
import { Button, Dialog, Notice } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { Remark, TextField } from '../controls/labelled.tsx';
import { TypeForm } from '../controls/type-picker.tsx';
import form from '../form/form.module.css';

interface Props {
  /** Those that the filter shows. */
  readonly columns: readonly { readonly id: Id; readonly name: string }[];
  rename(component: ComponentEditor, id: Id, name: string): void;
  retype?(component: ComponentEditor, id: Id, type: DataType): void;
}

/** Renames or retypes many columns in one undo step. */
export function BulkChange(props: Props): ReactElement | null {
  const [isOpen, setIsOpen] = useState(false);
  if (props.columns.length < 2 && !isOpen) return null;
  return (
    <>
      <Button size="small" variant="ghost" onClick={() => setIsOpen(true)}>
        Change all {props.columns.length}…
      </Button>
      {isOpen && <BulkDialog {...props} onClose={() => setIsOpen(false)} />}
    </>
  );
}

const partLabels = {
  find: 'Find in names',
  replacement: 'Replace with',
  prefix: 'Add a prefix',
  suffix: 'Add a suffix',
};

function BulkDialog({ columns, rename, retype, onClose }: Props & { onClose(): void }): ReactElement {
  const { analysis } = useEditing();
  const [parts, setParts] = useState({ find: '', replacement: '', prefix: '', suffix: '' });
  const [type, setType] = useState<DataType>();
  const [refusal, setRefusal] = useState<string>();
  const { find, replacement, prefix, suffix } = parts;
  const renamed = (name: string): string => prefix + (find ? name.split(find).join(replacement) : name) + suffix;
  const changed = columns.filter(({ name }) => renamed(name) !== name);
  const example = changed[0]?.name;

  function apply(): void {
    const outcome = tryEdit((transaction) => {
      const component = transaction.component(analysis.id);
      for (const { id, name } of changed) rename(component, id, renamed(name));
      if (type) for (const { id } of columns) retype?.(component, id, type);
    });
    if ('refusal' in outcome) setRefusal(outcome.refusal);
    else onClose();
  }

  return (
    <Dialog
      title={`Change ${columns.length} columns`}
      description="To change fewer, filter the list first."
      onClose={onClose}
      onSubmit={apply}
      submit={{ label: 'Apply', disabled: !type && changed.length === 0 }}
    >
      <div className={form.form}>
        {(Object.entries(partLabels) as [keyof typeof parts, string][]).map(([part, label]) => (
          <TextField
            key={part}
            label={label}
            value={parts[part]}
            onChange={(text) => setParts({ ...parts, [part]: text })}
          />
        ))}
      </div>
      <Remark
        help={example ? `Renames ${changed.length}, such as ${example} to ${renamed(example)}.` : 'No name changes.'}
      />
      {retype && <TypeForm type={type} onChange={setType} />}
      {refusal && <Notice tone="error">{refusal}</Notice>}
    </Dialog>
  );
}
