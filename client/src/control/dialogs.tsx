import { childrenOf, constraintFault, type Id } from '@millrace/shared/document';
import { lazy, type ReactElement, type ReactNode, Suspense, useState } from 'react';
import { create } from 'zustand';
import { useDesigner, useDocument } from '../state/index.ts';
import { Button, Dialog, Field, Notice, Select } from '../ui/index.ts';
import { join, soleTask } from './actions.ts';

const PackageForm = lazy(async () => ({ default: (await import('./editor/index.ts')).PackageForm }));

export const useControlDialog = create<{ dialog?: 'join' | 'package' }>(() => ({}));

const close = (): void => useControlDialog.setState({ dialog: undefined });

/** Adds a constraint without a pointer. */
function JoinDialog({ from }: { readonly from: Id }): ReactElement {
  const document = useDocument();
  const options = childrenOf(document, document.tasks[from]?.parent)
    .filter((to) => !constraintFault(document, { from, to }))
    .map((value) => ({ value, label: document.tasks[value]?.name ?? value }));
  const [to, setTo] = useState(options[0]?.value);
  return (
    <Dialog
      title={`Add a constraint from ${document.tasks[from]?.name}`}
      onClose={close}
      onSubmit={() => to !== undefined && join(from, to) && close()}
      footer={
        <Button type="submit" variant="primary" disabled={to === undefined}>
          Add
        </Button>
      }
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

export function ControlDialogs(): ReactNode {
  const { dialog } = useControlDialog();
  const from = useDesigner(soleTask);
  if (dialog === 'join') return from && <JoinDialog from={from} />;
  return (
    dialog === 'package' && (
      <Suspense>
        <Dialog title="Package properties" onClose={close} footer={<Button onClick={close}>Done</Button>}>
          <PackageForm />
        </Dialog>
      </Suspense>
    )
  );
}
