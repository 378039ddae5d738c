import { childrenOf, constraintFault, type Id } from '@millrace/shared/document';
import { type ReactElement, useState } from 'react';
import { closeDialog, useDocument } from '../state/index.ts';
import { Dialog, Field, Notice, Select } from '../ui/index.ts';
import { join } from './actions.ts';

/** Adds a constraint without a pointer. */
export function JoinDialog({ from }: { readonly from: Id }): ReactElement {
  const document = useDocument();
  const options = childrenOf(document, document.tasks[from]?.parent)
    .filter((to) => !constraintFault(document, { from, to }))
    .map((value) => ({ value, label: document.tasks[value]?.name ?? value }));
  const [to, setTo] = useState(options[0]?.value);
  return (
    <Dialog
      title={`Add a constraint from ${document.tasks[from]?.name}`}
      submit={{ label: 'Add', disabled: to === undefined }}
      onClose={closeDialog}
      onSubmit={() => to !== undefined && join(from, to) && closeDialog()}
    >
      {to === undefined ? (
        <Notice tone="info">No task beside it is free to follow it. Add one from the toolbox.</Notice>
      ) : (
        <Field label="The task that follows">
          <Select value={to} options={options} onChange={setTo} />
        </Field>
      )}
    </Dialog>
  );
}
