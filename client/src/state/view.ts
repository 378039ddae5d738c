import * as z from 'zod';
import { create } from 'zustand';
import { recall, remember } from './storage.ts';

export type SidebarTab = 'toolbox' | 'files' | 'connections';
export type PanelTab = 'problems' | 'preview' | 'run' | 'variables' | 'notifications' | 'import';

type DialogName = 'packages' | 'newPackage' | 'generator' | 'palette' | 'connect' | 'join' | 'shortcuts';

const preferencesSchema = z.object({
  theme: z.enum(['light', 'dark']).optional(),
  hasMinimap: z.boolean().default(true),
  editorWidth: z.number().default(560),
  panelHeight: z.number().default(168),
  /** For the tabs that show rows. */
  tallPanelHeight: z.number().default(280),
});

/** How the window is arranged. None of it is in the package, or in the undo history. */
interface ViewState extends z.infer<typeof preferencesSchema> {
  readonly sidebarTab: SidebarTab;
  readonly panelTab: PanelTab;
  readonly isPanelOpen: boolean;
  readonly dialog?: DialogName;
}

export const useView = create<ViewState>(() => ({
  ...(recall('preferences', preferencesSchema) ?? preferencesSchema.parse({})),
  sidebarTab: 'toolbox',
  panelTab: 'problems',
  isPanelOpen: true,
}));

export const showPanel = (panelTab: PanelTab): void => useView.setState({ panelTab, isPanelOpen: true });

export const showDialog = (dialog: DialogName): void => useView.setState({ dialog });

export const closeDialog = (): void => useView.setState({ dialog: undefined });

export const textFields = 'input:not([type=checkbox], [type=radio]), textarea, [contenteditable=true]';

type Pane = 'canvas' | 'editor';

/** Moves the keyboard to a pane, unless a dialog is open. On the canvas, that is to the selected component. */
export function focusPaneNow(pane: Pane): void {
  if (document.querySelector('[role=dialog]')) return;
  const element = document.querySelector<HTMLElement>(`[data-pane=${pane}]`);
  (element?.querySelector<HTMLElement>('.react-flow__node.selected') ?? element)?.focus({ preventScroll: true });
}

/** The same, once the pane has been drawn. */
export function focusPane(pane: Pane): void {
  const before = document.activeElement;
  setTimeout(() => {
    // Keys are handled ahead of timers, so a quick typist may be in a new field by now.
    const hasMovedOn = document.activeElement !== before && document.activeElement?.matches(textFields);
    if (!hasMovedOn) focusPaneNow(pane);
  });
}

export const toggleTheme = (): void =>
  useView.setState({ theme: document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark' });

/** Applies the theme, which is the system's until the user chooses, and remembers the preferences. */
export function startView(): void {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  const applyTheme = (): void => {
    document.documentElement.dataset.theme = useView.getState().theme ?? (systemIsDark.matches ? 'dark' : 'light');
  };
  applyTheme();
  systemIsDark.addEventListener('change', applyTheme);
  useView.subscribe((state) => {
    applyTheme();
    remember('preferences', preferencesSchema.parse(state));
  });
}
