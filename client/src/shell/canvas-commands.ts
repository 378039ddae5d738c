import { dataFlowKind, type Id } from '@millrace/shared/document';
import {
  ClipboardPaste,
  Copy,
  CopyPlus,
  Eye,
  LogIn,
  Maximize,
  Network,
  PanelRight,
  Pencil,
  Plus,
  Power,
  PowerOff,
  RefreshCw,
  Scissors,
  Spline,
  SquareDashed,
  StickyNote,
  Trash2,
  Unlink,
  WandSparkles,
  Zap,
} from 'lucide-react';
import {
  addNote,
  copySelection,
  deleteSelection,
  duplicateSelection,
  openPicker,
  pasteFromClipboard,
  selectAll,
  soleComponent,
  tidyLayout,
} from '../canvas/index.ts';
import {
  addNoteAmongTasks,
  deleteSelectedTasks,
  duplicateSelectedTasks,
  enter,
  goUp,
  listHandlers,
  selectAllTasks,
  selectedTasks,
  setDisabled,
  soleTask,
  tidyTasks,
} from '../control/index.ts';
import { refreshOrReview } from '../repair/index.ts';
import {
  type DesignerState,
  fitCanvas,
  focusPane,
  openEditor,
  showDialog,
  shownFlow,
  showPanel,
  useDesigner,
} from '../state/index.ts';
import type { UserCommand } from './commands.ts';

type Test = (state: DesignerState) => unknown;
type Reach = Pick<UserCommand, 'scope' | 'isEnabled'>;

const onCanvas = (applies: Test = () => true): Reach => ({
  scope: 'canvas',
  isEnabled: (state) => state.file !== undefined && Boolean(applies(state)),
});

const onFlow = (applies: Test = () => true): Reach => onCanvas((state) => shownFlow(state) && applies(state));

/** For the one thing that is selected, if it passes the test. */
const onSole = (
  applies: (id: Id, state: DesignerState) => unknown,
  run: (id: Id) => void,
): Reach & Pick<UserCommand, 'run'> => ({
  ...onCanvas((state) => state.selection.length === 1 && state.selection.every((id) => applies(id, state))),
  run: () => useDesigner.getState().selection.forEach(run),
});

/** Runs the one of the two that belongs to the canvas that is shown. */
const either = (inFlow: () => void, amongTasks: () => void) => (): void =>
  useDesigner.getState().isControlFlowShown ? amongTasks() : inFlow();

const isComponent = (id: Id, { analysis }: DesignerState): boolean => analysis.components.has(id);

const isNote = (id: Id, { history }: DesignerState): boolean => id in history.present.notes;

/** A component, a task or a note, and not a line between two. */
const isNode = (id: Id, state: DesignerState): boolean =>
  !shownFlow(state)?.paths[id] && !state.history.present.constraints[id];

const hasNodes: Test = (state) => state.selection.some((id) => isNode(id, state));

function startEditing(id: Id): void {
  openEditor(id);
  focusPane('editor');
}

const switching = (disabled: boolean): Omit<UserCommand, 'label' | 'icon'> => ({
  keys: ['D'],
  ...onCanvas((state) =>
    selectedTasks(state).some((id) => Boolean(state.history.present.tasks[id]?.disabled) !== disabled),
  ),
  run: () => setDisabled(disabled),
});

const ofDataFlow = {
  edit: { label: 'Open the Advanced Editor', icon: PanelRight, keys: ['E'], ...onSole(isComponent, startEditing) },
  preview: {
    label: 'Preview rows',
    icon: Eye,
    keys: ['P'],
    ...onSole(
      (id, state) => shownFlow(state) && !isNote(id, state),
      () => showPanel('preview'),
    ),
  },
  refresh: { label: 'Refresh metadata', icon: RefreshCw, ...onSole(isComponent, (id) => refreshOrReview(id)) },
  add: { label: 'Add a component…', icon: Plus, keys: ['A'], ...onFlow(), run: () => openPicker() },
  connect: {
    label: 'Attach a path…',
    icon: Spline,
    keys: ['C'],
    ...onCanvas(soleComponent),
    run: () => showDialog('connect'),
  },
  cut: {
    label: 'Cut',
    icon: Scissors,
    keys: ['Mod+X'],
    ...onFlow(hasNodes),
    scope: 'browser',
    run: () => copySelection({ cut: true }),
  },
  copy: {
    label: 'Copy',
    icon: Copy,
    keys: ['Mod+C'],
    ...onFlow(hasNodes),
    scope: 'browser',
    run: () => copySelection({ cut: false }),
  },
  paste: {
    label: 'Paste',
    icon: ClipboardPaste,
    keys: ['Mod+V'],
    ...onFlow(),
    scope: 'browser',
    run: pasteFromClipboard,
  },
  deleteAlone: {
    label: 'Delete and leave a gap',
    icon: Unlink,
    keys: ['Shift+Delete', 'Shift+Backspace'],
    ...onFlow(hasNodes),
    run: () => deleteSelection({ heal: false }),
  },
} satisfies Record<string, UserCommand>;

const ofControlFlow = {
  enterFlow: {
    label: 'Open the data flow',
    icon: LogIn,
    ...onSole((id, { history }) => history.present.tasks[id]?.kind === dataFlowKind, enter),
  },
  editTask: {
    label: 'Edit properties',
    icon: PanelRight,
    keys: ['E'],
    ...onSole((id, state) => state.isControlFlowShown && !isNote(id, state), startEditing),
  },
  join: { label: 'Add a constraint…', icon: Spline, keys: ['C'], ...onCanvas(soleTask), run: () => showDialog('join') },
  handlers: {
    label: 'Event handlers…',
    icon: Zap,
    keys: ['H'],
    ...onCanvas(
      (state) => soleTask(state) ?? (state.isControlFlowShown && state.selection.length === 0 && !state.handlerId),
    ),
    run: () => listHandlers(soleTask()),
  },
  disable: { label: 'Disable', icon: PowerOff, ...switching(true) },
  enable: { label: 'Enable', icon: Power, ...switching(false) },
} satisfies Record<string, UserCommand>;

const ofBoth = {
  goUp: {
    label: 'Show the control flow around',
    icon: Network,
    keys: ['U'],
    ...onCanvas((state) => shownFlow(state) ?? state.handlerId),
    run: goUp,
  },
  note: {
    label: 'Add a note',
    icon: StickyNote,
    keys: ['N'],
    ...onCanvas(),
    run: either(() => addNote(useDesigner.getState().flowId), addNoteAmongTasks),
  },
  rename: {
    label: 'Rename',
    icon: Pencil,
    keys: ['F2'],
    ...onSole(isNode, (renaming) => useDesigner.setState({ renaming })),
    scope: undefined,
  },
  duplicate: {
    label: 'Duplicate',
    icon: CopyPlus,
    keys: ['Mod+D'],
    ...onCanvas((state) => (state.isControlFlowShown ? selectedTasks(state).length > 0 : hasNodes(state))),
    run: either(duplicateSelection, duplicateSelectedTasks),
  },
  delete: {
    label: 'Delete',
    icon: Trash2,
    keys: ['Delete', 'Backspace'],
    ...onCanvas(({ selection }) => selection.length > 0),
    run: either(() => deleteSelection({ heal: true }), deleteSelectedTasks),
  },
  selectAll: {
    label: 'Select all',
    icon: SquareDashed,
    keys: ['Mod+A'],
    ...onCanvas(),
    run: either(selectAll, selectAllTasks),
  },
  fit: { label: 'Fit the flow', icon: Maximize, keys: ['F'], ...onCanvas(), run: fitCanvas },
  tidy: {
    label: 'Tidy the layout',
    icon: WandSparkles,
    keys: ['T'],
    ...onCanvas(),
    run: either(tidyLayout, tidyTasks),
  },
} satisfies Record<string, UserCommand>;

export const canvasCommands = { ...ofDataFlow, ...ofControlFlow, ...ofBoth };
