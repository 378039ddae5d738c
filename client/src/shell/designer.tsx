import { type ReactElement, type ReactNode, useEffect } from 'react';
import { ConnectDialog, FamilyDialog, Picker, soleComponent } from '../canvas/index.ts';
import { ControlDialogs } from '../control/index.ts';
import { GeneratorDialog } from '../generator/index.ts';
import { UsageSearch } from '../lineage/index.ts';
import { RepairDialogs } from '../repair/index.ts';
import { SsisDialogs } from '../ssis/index.ts';
import { shownFlow, useDesigner, useView } from '../state/index.ts';
import { Toasts, TooltipProvider } from '../ui/index.ts';
import { Banners } from './banners.tsx';
import styles from './designer.module.css';
import { BottomPanel, EditorDock, Sidebar } from './docks.tsx';
import { preloadEditors } from './editor.ts';
import { NewPackageDialog, PackagesDialog } from './packages-dialog.tsx';
import { Palette } from './palette.tsx';
import { ShortcutSheet } from './shortcut-sheet.tsx';
import { NothingOpen, Stage } from './stage.tsx';
import { TopBar } from './top-bar.tsx';

function Dialogs(): ReactNode {
  const dialog = useView((state) => state.dialog);
  const flow = useDesigner(shownFlow);
  const from = useDesigner(soleComponent);
  return (
    <>
      {dialog === 'packages' && <PackagesDialog />}
      {dialog === 'newPackage' && <NewPackageDialog />}
      {dialog === 'palette' && <Palette />}
      {dialog === 'connect' && flow && from && <ConnectDialog flow={flow} from={from} />}
      {dialog === 'shortcuts' && <ShortcutSheet />}
      <FamilyDialog />
      <Picker />
      <RepairDialogs />
      <UsageSearch />
      <GeneratorDialog />
      <SsisDialogs />
      <ControlDialogs />
    </>
  );
}

export function Designer(): ReactElement {
  const file = useDesigner((state) => state.file);
  useEffect(() => {
    if (file !== undefined) preloadEditors();
  }, [file]);
  return (
    <TooltipProvider>
      <div className={styles.designer}>
        <TopBar />
        <Banners />
        <main key={file} className={styles.main}>
          {file === undefined ? (
            <NothingOpen />
          ) : (
            <>
              <Sidebar />
              <div className={styles.work}>
                <div className={styles.upper}>
                  <Stage />
                  <EditorDock />
                </div>
                <BottomPanel />
              </div>
            </>
          )}
        </main>
      </div>
      <Dialogs />
      <Toasts />
    </TooltipProvider>
  );
}
