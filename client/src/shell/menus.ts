import type { MenuItem } from '../ui/index.ts';
import { commands, isEnabled, type UserCommand } from './commands.ts';
import { shortcutOf } from './shortcuts.ts';

/** The commands that apply now, with a line between groups. */
export const menuItemsOf = (...groups: readonly (readonly UserCommand[])[]): MenuItem[] =>
  groups.flatMap((group) =>
    group
      .filter((command) => isEnabled(command))
      .map((command, index) => ({
        ...command,
        shortcut: shortcutOf(command),
        startsGroup: index === 0,
        onSelect: command.run,
      })),
  );

export function canvasMenuItems(): MenuItem[] {
  const { edit, preview, connect, refresh, rename, selectAll, fit, tidy } = commands;
  return menuItemsOf([edit, preview, connect, refresh], [rename, commands.delete], [selectAll, fit, tidy]);
}
