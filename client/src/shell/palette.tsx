import { Columns3, FolderSearch, Package } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactElement, useMemo, useState } from 'react';
import { allTools, applyTool } from '../canvas/index.ts';
import { taskChoices } from '../control/index.ts';
import { findUsages } from '../lineage/index.ts';
import { closeDialog, openPackage, packageNameOf, reveal, useDesigner, useWorkspace } from '../state/index.ts';
import { type Choice, Chooser, ComponentIcon, hasEveryWord } from '../ui/index.ts';
import { allCommands, commands, isEnabled } from './commands.ts';
import styles from './palette.module.css';
import { shortcutOf } from './shortcuts.ts';

const title = 'Find a command, component or column';
const mostInGroup = 8;

function entriesByGroup(): Record<string, Choice[]> {
  const { analysis, file, isControlFlowShown } = useDesigner.getState();
  const components = [...analysis.components.values()];
  const tasks = taskChoices();
  return {
    'Go to': components.map(({ id, component, definition }) => ({
      label: component.name,
      icon: <ComponentIcon definition={definition} size={15} />,
      hint: definition.title,
      run: () => reveal({ component: id }),
    })),
    Tasks: tasks.goTo,
    Commands: allCommands
      .filter((command) => command !== commands.palette && isEnabled(command))
      .map((command) => ({ ...command, icon: <command.icon size={15} />, hint: shortcutOf(command) })),
    Add: isControlFlowShown
      ? tasks.add
      : (file === undefined ? [] : allTools()).map((tool) => ({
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

  /** The entry acts once the palette has gone, so that whatever it opens keeps the focus. */
  function close(chosen?: Choice): void {
    closeDialog();
    setTimeout(() => {
      if (opener instanceof HTMLElement) opener.focus();
      chosen?.run();
    });
  }

  const matches = Object.entries(groups).map(([heading, entries]) => [
    heading,
    entries
      .filter(({ label }) => hasEveryWord(label, query))
      .slice(0, heading === 'Commands' ? undefined : mostInGroup),
  ]);
  const elsewhere = {
    label: `Find “${query.trim()}” in every package`,
    icon: <FolderSearch size={15} />,
    run: () => findUsages(query.trim()),
  };
  return (
    <Dialog.Root open onOpenChange={() => close()}>
      <Dialog.Portal>
        <Dialog.Overlay className={styles.overlay} />
        <Dialog.Content className={styles.palette} aria-describedby={undefined}>
          <Dialog.Title hidden>{title}</Dialog.Title>
          <Chooser
            label={title}
            nothing="Nothing has that name."
            query={query}
            groups={{ ...Object.fromEntries(matches), Workspace: query.trim() ? [elsewhere] : [] }}
            onQuery={setQuery}
            onChoose={close}
          />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
