import { generatorCommands } from '../generator/index.ts';
import { lineageCommands } from '../lineage/index.ts';
import { repairCommands } from '../repair/index.ts';
import { useDesigner } from '../state/index.ts';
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
  const { edit, preview, refresh, add, connect, note, rename, cut, copy, paste, duplicate, link } = commands;
  if (useDesigner.getState().selection.length === 0) {
    return menuItemsOf([add, note, paste], [commands.selectAll, commands.fit, commands.tidy]);
  }
  return menuItemsOf([edit, preview, refresh], [add, connect], [cut, copy, duplicate, link], [rename, commands.delete]);
}

/** The top bar's menu, for what concerns the package or the workspace. */
export function moreMenuItems(): MenuItem[] {
  const { newPackage, packages, link, theme, minimap, shortcuts } = commands;
  return menuItemsOf(
    [newPackage, packages, ...Object.values(generatorCommands), commands.importSsis, commands.exportSsis],
    [...Object.values({ ...lineageCommands, ...repairCommands }), link],
    [theme, minimap, shortcuts],
  );
}
