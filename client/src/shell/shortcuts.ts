import { textFields } from '../state/index.ts';
import { allCommands, isEnabled, type UserCommand } from './commands.ts';

const modifierName = /Mac|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

export const spellKeys = (chord: string): string => chord.replace('Mod', modifierName);

export const shortcutOf = ({ keys }: UserCommand): string | undefined => keys?.[0] && spellKeys(keys[0]);

function chordOf({ ctrlKey, metaKey, altKey, shiftKey, key = '' }: KeyboardEvent): string {
  // Which symbols need Shift depends on the keyboard.
  const isSymbol = /^[^a-z]$/i.test(key);
  const parts = [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shiftKey && !isSymbol && 'Shift'];
  return [...parts, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join('+');
}

function isInScope({ scope }: UserCommand, target: Element): boolean {
  if (scope === 'browser' || document.querySelector('[role=dialog], [role=menu]')) return false;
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
