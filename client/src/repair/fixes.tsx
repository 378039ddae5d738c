import type { Diagnostic } from '@millrace/shared/analysis';
import type { ComponentProps, ReactNode } from 'react';
import { edit, useDesigner } from '../state/index.ts';
import { Button } from '../ui/index.ts';
import { type FixDialog, keepKeyboard, showRepair } from './dialogs.tsx';

interface Remedy {
  readonly title: string;
  run(): void;
}

/** The model's own fixes, and those that open a dialog. The likeliest comes first. */
function remediesFor({ code, place, fixes }: Diagnostic): Remedy[] {
  const direct = fixes.map(({ title, apply }) => ({ title, run: () => edit(apply) && keepKeyboard() }));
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
