import {
  ClipboardPaste,
  Copy,
  CopyPlus,
  Eye,
  Maximize,
  PanelRight,
  Pencil,
  Plus,
  RefreshCw,
  Scissors,
  Spline,
  SquareDashed,
  StickyNote,
  Trash2,
  Unlink,
  WandSparkles,
} from 'lucide-react';
import {
  addNote,
  copySelection,
  deleteSelection,
  duplicateSelection,
  fitFlow,
  openPicker,
  pasteFromClipboard,
  selectAll,
  soleComponent,
  tidyLayout,
} from '../canvas/index.ts';
import { refreshOrReview } from '../repair/index.ts';
import {
  type DesignerState,
  focusPane,
  openEditor,
  showDialog,
  shownFlow,
  showPanel,
  useDesigner,
} from '../state/index.ts';
import type { UserCommand } from './commands.ts';

type Reach = Pick<UserCommand, 'scope' | 'isEnabled'>;

const onFlow = (isFit: (state: DesignerState) => boolean = () => true): Reach => ({
  scope: 'canvas',
  isEnabled: (state) => state.file !== undefined && shownFlow(state) !== undefined && isFit(state),
});

const onComponent = (run: (id: string) => void): Reach & Pick<UserCommand, 'run'> => ({
  ...onFlow((state) => soleComponent(state) !== undefined),
  run() {
    const id = soleComponent();
    if (id !== undefined) run(id);
  },
});

const onNodes = onFlow((state) => state.selection.some((id) => !shownFlow(state)?.paths[id]));

const isSoleNote = ({ selection, history }: DesignerState): boolean =>
  selection.length === 1 && selection.every((id) => history.present.notes[id]);

/** What can be done on a data flow's canvas. */
export const flowCommands = {
  edit: {
    label: 'Open the Advanced Editor',
    icon: PanelRight,
    keys: ['E'],
    ...onComponent((id) => {
      openEditor(id);
      focusPane('editor');
    }),
  },
  preview: {
    label: 'Preview rows',
    icon: Eye,
    keys: ['P'],
    ...onFlow((state) => state.selection.length === 1 && !isSoleNote(state)),
    run: () => showPanel('preview'),
  },
  refresh: { label: 'Refresh metadata', icon: RefreshCw, ...onComponent(refreshOrReview) },
  add: { label: 'Add a component…', icon: Plus, keys: ['A'], ...onFlow(), run: () => openPicker() },
  connect: { label: 'Attach a path…', icon: Spline, keys: ['C'], ...onComponent(() => showDialog('connect')) },
  note: {
    label: 'Add a note',
    icon: StickyNote,
    keys: ['N'],
    ...onFlow(),
    run: () => addNote(useDesigner.getState().flowId),
  },
  rename: {
    label: 'Rename',
    icon: Pencil,
    keys: ['F2'],
    isEnabled: onFlow((state) => soleComponent(state) !== undefined || isSoleNote(state)).isEnabled,
    run: () => useDesigner.setState(({ selection }) => ({ renaming: selection[0] })),
  },
  cut: {
    label: 'Cut',
    icon: Scissors,
    keys: ['Mod+X'],
    ...onNodes,
    scope: 'browser',
    run: () => copySelection({ cut: true }),
  },
  copy: {
    label: 'Copy',
    icon: Copy,
    keys: ['Mod+C'],
    ...onNodes,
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
  duplicate: { label: 'Duplicate', icon: CopyPlus, keys: ['Mod+D'], ...onNodes, run: duplicateSelection },
  delete: {
    label: 'Delete',
    icon: Trash2,
    keys: ['Delete', 'Backspace'],
    ...onFlow(({ selection }) => selection.length > 0),
    run: () => deleteSelection({ heal: true }),
  },
  deleteAlone: {
    label: 'Delete and leave a gap',
    icon: Unlink,
    keys: ['Shift+Delete', 'Shift+Backspace'],
    ...onNodes,
    run: () => deleteSelection({ heal: false }),
  },
  selectAll: { label: 'Select all', icon: SquareDashed, keys: ['Mod+A'], ...onFlow(), run: selectAll },
  fit: { label: 'Fit the flow', icon: Maximize, keys: ['F'], ...onFlow(), run: fitFlow },
  tidy: { label: 'Tidy the layout', icon: WandSparkles, keys: ['T'], ...onFlow(), run: tidyLayout },
} satisfies Record<string, UserCommand>;
