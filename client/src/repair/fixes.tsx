import type { Diagnostic, WorkspaceFix } from '@millrace/shared/analysis';
import { isSameAsSaved } from '@millrace/shared/document';
import type { ComponentProps, ReactNode } from 'react';
import { edit, saveShared, toastError, useDesigner } from '../state/index.ts';
import { Button } from '../ui/index.ts';
import { type FixDialog, keepKeyboard, showRepair } from './dialogs.tsx';

interface Remedy {
  readonly title: string;
  run(): void;
}

async function fixWorkspace({ id, connection }: WorkspaceFix): Promise<void> {
  const seen = useDesigner.getState().environment.workspace.connections[id];
  if (!(await saveShared('connections', id, connection, (stored) => isSameAsSaved(stored, seen))))
    throw new Error(`${connection.name} has been changed elsewhere. Reload the page, and try again.`);
}

/** The model's own fixes, and those that open a dialog. The likeliest comes first. */
function remediesFor({ code, place, fixes, workspaceFix }: Diagnostic): Remedy[] {
  const direct: Remedy[] = fixes.map(({ title, apply }) => ({ title, run: () => edit(apply) && keepKeyboard() }));
  if (workspaceFix)
    direct.unshift({ title: workspaceFix.title, run: () => void fixWorkspace(workspaceFix).catch(toastError) });
  const asking = (title: string, dialog: FixDialog): Remedy => ({ title, run: () => showRepair({ dialog, place }) });
  const owner = useDesigner.getState().analysis.components.get(place.component ?? '');
  switch (code) {
    case 'metadata-stale':
      return [{ title: 'Review the changes…', run: () => showRepair({ dialog: 'drift' }) }];
    case 'column-lost':
      return [...direct, asking('Choose another column…', 'rebind')];
    case 'nothing-mapped':
    case 'required-column-unmapped':
    case 'parameter-unmapped':
      return place.externalColumn ? [...direct, asking('Map the remaining columns…', 'mapping')] : direct;
    case 'describe-failed':
    case 'no-table': {
      const canCreate = place.property === 'table' && owner?.definition.role === 'destination';
      return canCreate ? [asking(code === 'no-table' ? 'Create a table…' : 'Create the table…', 'table')] : direct;
    }
    default:
      return direct;
  }
}

type Props = Pick<ComponentProps<typeof Button>, 'variant' | 'size' | 'className'> & {
  readonly diagnostic: Diagnostic;
};

/** A button for each way to mend a problem. */
export const Fixes = ({ diagnostic, ...look }: Props): ReactNode =>
  remediesFor(diagnostic).map(({ title, run }) => (
    <Button key={title} {...look} onClick={run}>
      {title}
    </Button>
  ));
