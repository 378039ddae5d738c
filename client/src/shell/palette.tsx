import { Command } from 'cmdk';
import { Columns3, Package, Search } from 'lucide-react';
import { type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { allTools, applyTool } from '../canvas/index.ts';
import { closeDialog, openPackage, packageNameOf, reveal, useDesigner, useWorkspace } from '../state/index.ts';
import { ComponentIcon } from '../ui/index.ts';
import { allCommands, commands, isEnabled } from './commands.ts';
import styles from './palette.module.css';
import { shortcutOf } from './shortcuts.ts';

interface Entry {
  readonly label: string;
  readonly icon: ReactNode;
  readonly hint?: string;
  run(): void;
}

const mostInGroup = 8;

function entriesByGroup(): Record<string, Entry[]> {
  const { analysis, file } = useDesigner.getState();
  const components = [...analysis.components.values()];
  return {
    'Go to': components.map(({ id, component, definition }) => ({
      label: component.name,
      icon: <ComponentIcon definition={definition} size={15} />,
      hint: definition.title,
      run: () => reveal({ component: id }),
    })),
    Commands: allCommands
      .filter((command) => command !== commands.palette && isEnabled(command))
      .map((command) => ({ ...command, icon: <command.icon size={15} />, hint: shortcutOf(command) })),
    Add: (file === undefined ? [] : allTools()).map((tool) => ({
      label: `Add ${tool.title}`,
      icon: <ComponentIcon definition={tool} size={15} />,
      run: () => applyTool(tool),
    })),
    Packages: useWorkspace.getState().packages.map((each) => ({
      label: packageNameOf(each),
      icon: <Package size={15} />,
      run: () => openPackage(each),
    })),
    Columns: components.flatMap(({ id, component }) =>
      component.outputs.flatMap(({ name: port, columns }) =>
        columns.map((column) => ({
          label: column.name,
          icon: <Columns3 size={15} />,
          hint: component.name,
          run: () => reveal({ component: id, side: 'output', port, column: column.id }),
        })),
      ),
    ),
  };
}

export function Palette(): ReactElement {
  const [query, setQuery] = useState('');
  const groups = useMemo(entriesByGroup, []);
  const [opener] = useState(document.activeElement);
  const words = query.toLowerCase().split(/\s+/);
  const isMatch = ({ label }: Entry): boolean => words.every((word) => label.toLowerCase().includes(word));

  /** The entry acts once the palette has gone, so that whatever it opens keeps the focus. */
  function close(chosen?: Entry): void {
    closeDialog();
    setTimeout(() => {
      if (opener instanceof HTMLElement) opener.focus();
      chosen?.run();
    });
  }

  return (
    <Command.Dialog
      open
      onOpenChange={() => close()}
      label="Find a command, component or column"
      shouldFilter={false}
      loop
      overlayClassName={styles.overlay}
      contentClassName={styles.palette}
    >
      <div className={styles.search}>
        <Search size={16} aria-hidden />
        <Command.Input placeholder="Find a command, component or column" value={query} onValueChange={setQuery} />
      </div>
      <Command.List className={styles.list}>
        <Command.Empty className={styles.empty}>Nothing has that name.</Command.Empty>
        {Object.entries(groups).map(([heading, entries]) => {
          const shown = entries.filter(isMatch).slice(0, heading === 'Commands' ? undefined : mostInGroup);
          const items = shown.map((entry) => ({ entry, id: `${heading} ${entries.indexOf(entry)}` }));
          if (items.length === 0) return null;
          return (
            <Command.Group key={heading} heading={heading}>
              {items.map(({ entry, id }) => (
                <Command.Item key={id} value={id} className={styles.entry} onSelect={() => close(entry)}>
                  {entry.icon}
                  {entry.label}
                  <span className={styles.hint}>{entry.hint}</span>
                </Command.Item>
              ))}
            </Command.Group>
          );
        })}
      </Command.List>
    </Command.Dialog>
  );
}
