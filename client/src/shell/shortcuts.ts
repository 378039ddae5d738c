import { allCommands, isEnabled, type UserCommand } from './commands.ts';

const modifierName = /Mac|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

export const shortcutOf = ({ keys }: UserCommand): string | undefined => keys?.[0]?.replace('Mod', modifierName);

function chordOf({ ctrlKey, metaKey, altKey, shiftKey, key = '' }: KeyboardEvent): string {
  const parts = [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shiftKey && 'Shift'];
  return [...parts, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join('+');
}

export const textFields = 'input:not([type=checkbox], [type=radio]), textarea, [contenteditable=true]';

function isInScope({ scope }: UserCommand, target: Element): boolean {
  if (document.querySelector('[role=dialog], [role=menu]')) return false;
  if (scope === 'everywhere') return true;
  if (target.closest(textFields)) return false;
  return scope !== 'canvas' || target.closest('[data-pane=canvas]') !== null;
}

export function runShortcut(event: KeyboardEvent): void {
  const { target } = event;
  if (event.defaultPrevented || !(target instanceof Element)) return;
  const bound = allCommands.filter((command) => command.keys?.includes(chordOf(event)) && isInScope(command, target));
  if (bound.length > 0) event.preventDefault();
  bound.find((command) => isEnabled(command))?.run();
}
