import { dataFlowKind, type Id } from '@millrace/shared/document';
import {
  CopyPlus,
  LogIn,
  Maximize,
  Network,
  PanelRight,
  Pencil,
  Power,
  PowerOff,
  Settings2,
  Spline,
  SquareDashed,
  StickyNote,
  Trash2,
  WandSparkles,
} from 'lucide-react';
import type { UserCommand } from '../shell/commands.ts';
import { type DesignerState, focusPane, openEditor, select, showControlFlow, useDesigner } from '../state/index.ts';
import {
  addNoteHere,
  deleteSelected,
  duplicateSelected,
  enter,
  fitTasks,
  presentScene,
  selectedTasks,
  setDisabled,
  soleTask,
  tidyTasks,
} from './actions.ts';
import { useControlDialog } from './dialogs.tsx';

const isShown = ({ file, isControlFlowShown }: DesignerState): boolean => file !== undefined && isControlFlowShown;

/** For the one thing that is selected, if it passes the test. */
const onSole = (
  applies: (id: Id, state: DesignerState) => unknown,
  run: (id: Id) => void,
): Pick<UserCommand, 'scope' | 'isEnabled' | 'run'> => ({
  scope: 'canvas',
  isEnabled: (state) =>
    isShown(state) && state.selection.length === 1 && Boolean(applies(state.selection[0] ?? '', state)),
  run: () => useDesigner.getState().selection.forEach(run),
});

const switching = (disabled: boolean): Pick<UserCommand, 'keys' | 'scope' | 'isEnabled' | 'run'> => ({
  keys: ['D'],
  scope: 'canvas',
  isEnabled: (state) =>
    selectedTasks(state).some((id) => Boolean(state.history.present.tasks[id]?.disabled) !== disabled),
  run: () => setDisabled(disabled),
});

export const controlCommands = {
  showControlFlow: {
    label: 'Show the control flow',
    icon: Network,
    keys: ['U'],
    scope: 'canvas',
    isEnabled: (state) => state.file !== undefined && !state.isControlFlowShown,
    run() {
      showControlFlow();
      focusPane('canvas');
    },
  },
  enterFlow: {
    label: 'Open the data flow',
    icon: LogIn,
    ...onSole((id, { history }) => history.present.tasks[id]?.kind === dataFlowKind, enter),
  },
  editTask: {
    label: 'Edit properties',
    icon: PanelRight,
    keys: ['E'],
    ...onSole(
      (id, { history }) => !history.present.notes[id],
      (id) => {
        openEditor(id);
        focusPane('editor');
      },
    ),
  },
  joinTask: {
    label: 'Add a constraint…',
    icon: Spline,
    keys: ['C'],
    ...onSole(
      (_, state) => soleTask(state),
      () => useControlDialog.setState({ dialog: 'join' }),
    ),
  },
  noteTasks: {
    label: 'Add a note',
    icon: StickyNote,
    keys: ['N'],
    scope: 'canvas',
    isEnabled: isShown,
    run: addNoteHere,
  },
  disableTasks: { label: 'Disable', icon: PowerOff, ...switching(true) },
  enableTasks: { label: 'Enable', icon: Power, ...switching(false) },
  renameTask: {
    label: 'Rename',
    icon: Pencil,
    keys: ['F2'],
    ...onSole(
      (id, { history }) => !history.present.constraints[id],
      (renaming) => useDesigner.setState({ renaming }),
    ),
    scope: undefined,
  },
  duplicateTasks: {
    label: 'Duplicate',
    icon: CopyPlus,
    keys: ['Mod+D'],
    scope: 'canvas',
    isEnabled: (state) => selectedTasks(state).length > 0,
    run: duplicateSelected,
  },
  deleteTasks: {
    label: 'Delete',
    icon: Trash2,
    keys: ['Delete', 'Backspace'],
    scope: 'canvas',
    isEnabled: (state) => isShown(state) && state.selection.length > 0,
    run: deleteSelected,
  },
  selectTasks: {
    label: 'Select all',
    icon: SquareDashed,
    keys: ['Mod+A'],
    scope: 'canvas',
    isEnabled: isShown,
    run: () => select([...presentScene().keys()]),
  },
  fitTasks: { label: 'Fit the flow', icon: Maximize, keys: ['F'], scope: 'canvas', isEnabled: isShown, run: fitTasks },
  tidyTasks: {
    label: 'Tidy the layout',
    icon: WandSparkles,
    keys: ['T'],
    scope: 'canvas',
    isEnabled: isShown,
    run: tidyTasks,
  },
  packageProperties: {
    label: 'Package properties…',
    icon: Settings2,
    isEnabled: ({ file }) => file !== undefined,
    run: () => useControlDialog.setState({ dialog: 'package' }),
  },
} satisfies Record<string, UserCommand>;

/** The groups of the canvas's context menu. */
export function controlMenu(copyLink: UserCommand): UserCommand[][] {
  const { enterFlow, editTask, joinTask, disableTasks, enableTasks, renameTask, deleteTasks } = controlCommands;
  const { noteTasks, selectTasks, fitTasks, tidyTasks, packageProperties } = controlCommands;
  if (useDesigner.getState().selection.length === 0)
    return [[noteTasks], [selectTasks, fitTasks, tidyTasks], [packageProperties]];
  return [
    [enterFlow, editTask],
    [joinTask, disableTasks, enableTasks, copyLink],
    [controlCommands.duplicateTasks, renameTask, deleteTasks],
  ];
}
