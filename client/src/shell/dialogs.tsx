import type { ReactElement } from 'react';
import { ConnectDialog, FamilyDialog, Picker, soleComponent } from '../canvas/index.ts';
import { JoinDialog, soleTask } from '../control/index.ts';
import { UsageSearch } from '../lineage/index.ts';
import { RepairDialogs } from '../repair/index.ts';
import { SsisDialogs } from '../ssis/index.ts';
import { closeDialog, shownFlow, useDesigner, useView } from '../state/index.ts';
import { LazyDialog } from '../ui/index.ts';
import { Wizard } from './lazy.ts';
import { NewPackageDialog, PackagesDialog } from './packages-dialog.tsx';
import { Palette } from './palette.tsx';
import { ShortcutSheet } from './shortcut-sheet.tsx';

export function Dialogs(): ReactElement {
  const dialog = useView((state) => state.dialog);
  const flow = useDesigner(shownFlow);
  const component = useDesigner(soleComponent);
  const task = useDesigner(soleTask);
  return (
    <>
      {dialog === 'packages' && <PackagesDialog />}
      {dialog === 'newPackage' && <NewPackageDialog />}
      {dialog === 'palette' && <Palette />}
      {dialog === 'connect' && flow && component && <ConnectDialog flow={flow} from={component} />}
      {dialog === 'join' && task && <JoinDialog from={task} />}
      {dialog === 'shortcuts' && <ShortcutSheet />}
      {dialog === 'generator' && (
        <LazyDialog onClose={closeDialog}>
          <Wizard onClose={closeDialog} />
        </LazyDialog>
      )}
      <RepairDialogs />
      <UsageSearch />
      <FamilyDialog />
      <Picker />
      <SsisDialogs />
    </>
  );
}
