import {
  Contrast,
  Factory,
  FilePlus,
  FolderOpen,
  Keyboard,
  Link,
  type LucideIcon,
  MapIcon,
  Play,
  Redo2,
  Save,
  Search,
  Settings2,
  Undo2,
  Unplug,
  Workflow,
} from 'lucide-react';
import { soleComponent } from '../canvas/index.ts';
import { soleTask } from '../control/index.ts';
import { lineageCommands } from '../lineage/index.ts';
import { repairCommands } from '../repair/index.ts';
import { ssisCommands } from '../ssis/index.ts';
import {
  canvasInAddress,
  type DesignerState,
  editPackage,
  focusPane,
  redoEdit,
  saveNow,
  showDialog,
  startRun,
  toggleTheme,
  undoEdit,
  useDesigner,
  useView,
} from '../state/index.ts';
import { toast } from '../ui/index.ts';
import { canvasCommands } from './canvas-commands.ts';

/** Something that the user can ask for by key, from a menu or from the palette. */
export interface UserCommand {
  readonly label: string;
  readonly icon: LucideIcon;
  /** `Mod` is Ctrl, or ⌘ on a Mac. The first is the one shown. */
  readonly keys?: readonly string[];
  /** Where its keys work. By default, anywhere but in text and dialogs. `browser` leaves them to the browser. */
  readonly scope?: 'canvas' | 'everywhere' | 'browser';
  isEnabled?(state: DesignerState): boolean;
  run(): void;
}

const isOpen = ({ file }: DesignerState): boolean => file !== undefined;

/** The link leaves out the token, so it opens only for someone who can already reach this server. */
async function copyLink(): Promise<void> {
  const state = useDesigner.getState();
  const [component, task] = [soleComponent(), soleTask()];
  const place = component ? { component } : task ? { task } : canvasInAddress(state);
  const query = new URLSearchParams({ package: state.file ?? '', ...place });
  const link = `${location.origin}/?${query}`;
  try {
    await navigator.clipboard.writeText(link);
    toast('The link is copied.');
  } catch {
    toast(`The browser keeps the clipboard closed. The link is ${link}`);
  }
}

export const commands = {
  ...canvasCommands,
  packageProperties: {
    label: 'Package properties…',
    icon: Settings2,
    isEnabled: isOpen,
    run() {
      editPackage();
      focusPane('editor');
    },
  },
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
  generate: { label: 'Generate packages…', icon: Factory, run: () => showDialog('generator') },
  ...ssisCommands,
  ...lineageCommands,
  ...repairCommands,
  theme: { label: 'Switch between light and dark', icon: Contrast, run: toggleTheme },
  minimap: {
    label: 'Show or hide the minimap',
    icon: MapIcon,
    run: () => useView.setState(({ hasMinimap }) => ({ hasMinimap: !hasMinimap })),
  },
  link: { label: 'Copy a link', icon: Link, isEnabled: isOpen, run: copyLink },
  shortcuts: { label: 'Keyboard shortcuts', icon: Keyboard, keys: ['?'], run: () => showDialog('shortcuts') },
  palette: { label: 'Find', icon: Search, keys: ['Mod+K'], scope: 'everywhere', run: () => showDialog('palette') },
} satisfies Record<string, UserCommand>;

export const allCommands: readonly UserCommand[] = Object.values(commands);

export const isEnabled = (command: UserCommand, state = useDesigner.getState()): boolean =>
  command.isEnabled?.(state) ?? true;
