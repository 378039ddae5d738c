import {
  Contrast,
  Eye,
  FilePlus,
  FolderOpen,
  type LucideIcon,
  Maximize,
  PanelRight,
  Pencil,
  Play,
  Redo2,
  RefreshCw,
  Save,
  Search,
  Spline,
  SquareDashed,
  Trash2,
  Undo2,
  Unplug,
  WandSparkles,
  Workflow,
} from 'lucide-react';
import { deleteSelection, fitFlow, selectAll, soleComponent, tidyLayout } from '../canvas/index.ts';
import {
  type DesignerState,
  focusPane,
  openEditor,
  redoEdit,
  refreshMetadata,
  saveNow,
  showDialog,
  shownFlow,
  showPanel,
  startRun,
  toggleTheme,
  undoEdit,
  useDesigner,
} from '../state/index.ts';

/** Something that the user can ask for by key, from a menu or from the palette. */
export interface UserCommand {
  readonly label: string;
  readonly icon: LucideIcon;
  /** `Mod` is Ctrl, or ⌘ on a Mac. The first is the one shown. */
  readonly keys?: readonly string[];
  /** Where its keys work. By default, anywhere but in text and dialogs. */
  readonly scope?: 'canvas' | 'everywhere';
  isEnabled?(state: DesignerState): boolean;
  run(): void;
}

const isOpen = ({ file }: DesignerState): boolean => file !== undefined;

const hasFlow = (state: DesignerState): boolean => isOpen(state) && shownFlow(state) !== undefined;

const onComponent = (run: (id: string) => void): Pick<UserCommand, 'scope' | 'isEnabled' | 'run'> => ({
  scope: 'canvas',
  isEnabled: (state) => soleComponent(state) !== undefined,
  run() {
    const id = soleComponent();
    if (id !== undefined) run(id);
  },
});

export const commands = {
  edit: { label: 'Open the Advanced Editor', icon: PanelRight, ...onComponent(openEditor) },
  preview: {
    label: 'Preview rows',
    icon: Eye,
    keys: ['P'],
    scope: 'canvas',
    isEnabled: (state) => hasFlow(state) && state.selection.length === 1,
    run: () => showPanel('preview'),
  },
  connect: { label: 'Attach a path…', icon: Spline, keys: ['C'], ...onComponent(() => showDialog('connect')) },
  refresh: { label: 'Refresh metadata', icon: RefreshCw, ...onComponent((id) => refreshMetadata(id)) },
  rename: {
    label: 'Rename',
    icon: Pencil,
    keys: ['F2'],
    ...onComponent((renaming) => useDesigner.setState({ renaming })),
    scope: undefined,
  },
  delete: {
    label: 'Delete',
    icon: Trash2,
    keys: ['Delete', 'Backspace'],
    scope: 'canvas',
    isEnabled: (state) => hasFlow(state) && state.selection.length > 0,
    run: deleteSelection,
  },
  selectAll: {
    label: 'Select all',
    icon: SquareDashed,
    keys: ['Mod+A'],
    scope: 'canvas',
    isEnabled: hasFlow,
    run: selectAll,
  },
  fit: { label: 'Fit the flow', icon: Maximize, keys: ['F'], scope: 'canvas', isEnabled: hasFlow, run: fitFlow },
  tidy: { label: 'Tidy the layout', icon: WandSparkles, isEnabled: hasFlow, run: tidyLayout },
  toCanvas: {
    label: 'Go to the canvas',
    icon: Workflow,
    keys: ['F6'],
    scope: 'everywhere',
    isEnabled: isOpen,
    run: () => focusPane('canvas'),
  },
  undo: {
    label: 'Undo',
    icon: Undo2,
    keys: ['Mod+Z'],
    isEnabled: ({ history }) => history.past.length > 0,
    run: undoEdit,
  },
  redo: {
    label: 'Redo',
    icon: Redo2,
    keys: ['Mod+Shift+Z', 'Mod+Y'],
    isEnabled: ({ history }) => history.future.length > 0,
    run: redoEdit,
  },
  run: { label: 'Run the package', icon: Play, keys: ['Mod+Enter'], isEnabled: isOpen, run: startRun },
  save: { label: 'Save now', icon: Save, keys: ['Mod+S'], scope: 'everywhere', isEnabled: isOpen, run: saveNow },
  offline: {
    label: 'Work offline, or go online',
    icon: Unplug,
    run: () => useDesigner.setState(({ isOffline }) => ({ isOffline: !isOffline })),
  },
  packages: { label: 'Open a package…', icon: FolderOpen, run: () => showDialog('packages') },
  newPackage: { label: 'New package…', icon: FilePlus, run: () => showDialog('newPackage') },
  theme: { label: 'Switch between light and dark', icon: Contrast, run: toggleTheme },
  palette: { label: 'Find', icon: Search, keys: ['Mod+K'], scope: 'everywhere', run: () => showDialog('palette') },
} satisfies Record<string, UserCommand>;

export const allCommands: readonly UserCommand[] = Object.values(commands);

export const isEnabled = (command: UserCommand, state = useDesigner.getState()): boolean =>
  command.isEnabled?.(state) ?? true;
