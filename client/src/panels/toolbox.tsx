import type { Role } from '@millrace/shared/components';
import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import { allTools, applyTool, dragProps, type Tool } from '../canvas/index.ts';
import { ComponentIcon, EmptyState, TextInput, Tooltip } from '../ui/index.ts';
import styles from './sidebar.module.css';

/** The long list comes last, so that both ends of a flow are in sight. */
const headings: Record<Role, string> = { source: 'Sources', destination: 'Destinations', transform: 'Transforms' };

/** Those with every word in their title or, failing that, in their title and summary. */
function toolsMatching(query: string): Tool[] {
  const words = query.toLowerCase().split(/\s+/);
  const having = (textOf: (tool: Tool) => string): Tool[] =>
    allTools().filter((tool) => words.every((word) => textOf(tool).toLowerCase().includes(word)));
  const byTitle = having(({ title }) => title);
  return byTitle.length > 0 ? byTitle : having(({ title, summary }) => `${title} ${summary}`);
}

function ToolButton({ tool, isTabStop }: { readonly tool: Tool; readonly isTabStop: boolean }): ReactElement {
  return (
    <Tooltip content={tool.summary} side="right">
      <button
        type="button"
        className={styles.item}
        tabIndex={isTabStop ? 0 : -1}
        {...dragProps('tool', tool.title)}
        // A click with no count comes from the keyboard.
        onClick={({ detail }) => (detail === 0 || detail === 2) && applyTool(tool)}
      >
        <ComponentIcon definition={tool} size={15} />
        <span className={styles.name}>{tool.title}</span>
      </button>
    </Tooltip>
  );
}

export function Toolbox(): ReactElement {
  const [query, setQuery] = useState('');
  const list = useRef<HTMLUListElement>(null);
  const tools = toolsMatching(query);
  const groups = Object.entries(headings)
    .map(([role, heading]) => ({ heading, members: tools.filter((tool) => tool.role === role) }))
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
    applyTool(first);
    setQuery('');
  }

  return (
    <>
      <div className={styles.tools}>
        <TextInput
          icon={Search}
          placeholder="Search components"
          aria-label="Search components"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={onSearchKey}
        />
      </div>
      {!first && <EmptyState title="No such component">Try a word for what it does, such as join.</EmptyState>}
      <ul ref={list} className={styles.list} aria-label="Components" onKeyDown={moveFocus}>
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
