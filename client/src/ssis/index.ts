import { ClipboardList, FileInput, FileOutput } from 'lucide-react';
import type { UserCommand } from '../shell/commands.ts';
import { type DesignerState, showPanel } from '../state/index.ts';
import { exportOpenPackage, showImport } from './actions.ts';

export { SsisDialogs } from './dialogs.tsx';
export { ImportReportPanel } from './report-panel.tsx';

/** Whether the open package came from SSIS. */
export const isImported = ({ history }: DesignerState): boolean => history.present.foreign !== undefined;

export const ssisCommands = {
  importSsis: { label: 'Import from SSIS…', icon: FileInput, run: () => showImport() },
  exportSsis: {
    label: 'Export to .dtsx',
    icon: FileOutput,
    isEnabled: ({ file }) => file !== undefined,
    run: exportOpenPackage,
  },
  importReport: {
    label: 'Show the import report',
    icon: ClipboardList,
    isEnabled: isImported,
    run: () => showPanel('import'),
  },
} satisfies Record<string, UserCommand>;
