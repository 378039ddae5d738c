import { lineageCommands } from '../lineage/index.ts';
import { repairCommands } from '../repair/index.ts';
import { useDesigner } from '../state/index.ts';
import type { MenuItem } from '../ui/index.ts';
import { commands, isEnabled, type UserCommand } from './commands.ts';
import { shortcutOf } from './shortcuts.ts';

/** The commands that apply now, with a line between groups. */
const menuItemsOf = (...groups: readonly (readonly UserCommand[])[]): MenuItem[] =>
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
  const { selection, isControlFlowShown } = useDesigner.getState();
  const { add, note, paste, selectAll, fit, tidy, packageProperties } = commands;
  if (selection.length === 0) {
    return menuItemsOf(
      [add, note, paste],
      [selectAll, fit, tidy],
      isControlFlowShown ? [commands.handlers, packageProperties] : [],
    );
  }
  return menuItemsOf(
    [commands.edit, commands.preview, commands.refresh, commands.enterFlow, commands.editTask, commands.handlers],
    [add, commands.connect, commands.join, commands.disable, commands.enable],
    [commands.cut, commands.copy, commands.duplicate, commands.link],
    [commands.rename, commands.delete],
  );
}

/** The top bar's menu, for what concerns the package or the workspace. */
export function moreMenuItems(): MenuItem[] {
  const { newPackage, packages, link, theme, minimap, shortcuts } = commands;
  return menuItemsOf(
    [newPackage, packages, commands.generate, commands.importSsis, commands.exportSsis],
    [...Object.values({ ...lineageCommands, ...repairCommands }), link],
    [theme, minimap, shortcuts],
  );
}
