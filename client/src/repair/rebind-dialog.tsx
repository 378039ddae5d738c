import type { ComponentAnalysis, Place } from '@millrace/shared/analysis';
import { rebindEverywhere } from '@millrace/shared/repair';
import { formatType } from '@millrace/shared/types';
import { type ReactElement, useState } from 'react';
import { edit } from '../state/index.ts';
import { Dialog, Field, Select } from '../ui/index.ts';

interface Props {
  readonly analysis: ComponentAnalysis;
  /** That of the lost column. */
  readonly place: Place;
  onClose(): void;
}

export function RebindDialog({
  analysis: { id, view },
  place: { port = '', column: lost = '' },
  onClose,
}: Props): ReactElement {
  const [chosen, setChosen] = useState('');
  const name = view.input(port).columns.find(({ lineageId }) => lineageId === lost)?.name;
  const options = view.getVirtualInput(port).columns.map((column) => ({
    value: column.id,
    label: `${column.name} · ${formatType(column.type)} · from ${column.componentName}`,
  }));
  return (
    <Dialog
      title={`Replace ${name}`}
      description="Its mappings, expressions and keys go over to the column that you choose, in every component that has lost it."
      onClose={onClose}
      onSubmit={() => edit(rebindEverywhere(id, lost, chosen)) && onClose()}
      submit={{ label: 'Replace', disabled: !chosen }}
    >
      <Field label="Column">
        <Select value={chosen} placeholder="Choose a column…" options={options} onChange={setChosen} />
      </Field>
    </Dialog>
  );
}
