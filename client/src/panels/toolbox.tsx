import { builtInTasks } from '@millrace/shared/tasks';
import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import { allTools, applyTool, dragProps, matching, roleHeadings } from '../canvas/index.ts';
import { addTask, lookOf } from '../control/index.ts';
import { useDesigner } from '../state/index.ts';
import { ComponentIcon, EmptyState, type Look, SearchInput, Tooltip } from '../ui/index.ts';
import styles from './sidebar.module.css';

interface Entry {
  readonly title: string;
  readonly summary: string;
  readonly heading: string;
  readonly look: Look;
  readonly drag: ReturnType<typeof dragProps>;
  add(): void;
}

/** What the toolbox offers for one kind of canvas. */
interface Stock {
  readonly label: string;
  readonly noun: string;
  readonly example: string;
  readonly headings: readonly string[];
  entries(): Entry[];
}

const components: Stock = {
  label: 'Components',
  noun: 'component',
  example: 'join',
  headings: Object.values(roleHeadings),
  entries: () =>
    allTools().map((tool) => ({
      ...tool,
      heading: roleHeadings[tool.role],
      look: tool,
      drag: dragProps('tool', tool.title),
      add: () => applyTool(tool),
    })),
};

const tasks: Stock = {
  label: 'Tasks',
  noun: 'task',
  example: 'repeat',
  headings: ['Tasks', 'Containers'],
  entries: () =>
    builtInTasks.map((definition) => ({
      ...definition,
      heading: definition.isContainer ? 'Containers' : 'Tasks',
      look: lookOf(definition),
      drag: dragProps('task', definition.kind),
      add: () => addTask(definition.kind),
    })),
};

function ToolButton({ tool, isTabStop }: { readonly tool: Entry; readonly isTabStop: boolean }): ReactElement {
  return (
    <Tooltip content={tool.summary} side="right">
      <button
        type="button"
        className={styles.item}
        tabIndex={isTabStop ? 0 : -1}
        {...tool.drag}
        // A click with no count comes from the keyboard.
        onClick={({ detail }) => (detail === 0 || detail === 2) && tool.add()}
      >
        <ComponentIcon definition={tool.look} size={15} />
        <span className={styles.name}>{tool.title}</span>
      </button>
    </Tooltip>
  );
}

export function Toolbox(): ReactElement {
  const stock = useDesigner((state) => (state.isControlFlowShown ? tasks : components));
  return <Shelves key={stock.noun} stock={stock} />;
}

function Shelves({ stock }: { readonly stock: Stock }): ReactElement {
  const [query, setQuery] = useState('');
  const list = useRef<HTMLUListElement>(null);
  const tools = matching(stock.entries(), query);
  const groups = stock.headings
    .map((heading) => ({ heading, members: tools.filter((tool) => tool.heading === heading) }))
    .filter(({ members }) => members.length > 0);
  const first = groups[0]?.members[0];

  function moveFocus(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons: HTMLElement[] = [...(list.current?.querySelectorAll('button') ?? [])];
    buttons[buttons.indexOf(event.target as HTMLElement) + step]?.focus();
  }

  function onSearchKey(event: KeyboardEvent): void {
    moveFocus(event);
    if (event.key !== 'Enter' || event.ctrlKey || event.metaKey || !first || query.trim() === '') return;
    event.preventDefault();
    first.add();
    setQuery('');
  }

  return (
    <>
      <div className={styles.tools}>
        <SearchInput label={`Search ${stock.noun}s`} value={query} onChange={setQuery} onKeyDown={onSearchKey} />
      </div>
      {!first && (
        <EmptyState title={`No such ${stock.noun}`}>Try a word for what it does, such as {stock.example}.</EmptyState>
      )}
      <ul ref={list} className={styles.list} aria-label={stock.label} onKeyDown={moveFocus}>
        {groups.map(({ heading, members }) => (
          <li key={heading}>
            <h2 className={styles.heading}>{heading}</h2>
            {members.map((tool) => (
              <ToolButton key={tool.title} tool={tool} isTabStop={tool.title === first?.title} />
            ))}
          </li>
        ))}
      </ul>
    </>
  );
}
