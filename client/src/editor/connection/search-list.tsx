import { useVirtualizer } from '@tanstack/react-virtual';
import { Check, File, type LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { SearchInput } from '../../ui/index.ts';
import form from '../form/form.module.css';
import styles from './connection.module.css';

export interface SearchItem {
  readonly text: string;
  /** How many of the text's characters are only a qualifier, and are dimmed. */
  readonly prefixLength?: number;
  readonly icon?: LucideIcon;
  readonly detail?: string;
  readonly isChosen?: boolean;
  choose(): void;
}

interface Props {
  /** In the plural. */
  readonly label: string;
  readonly empty: string;
  /** Beside the search box. */
  readonly actions?: ReactNode;
  /** Those to show while this is typed. */
  itemsFor(search: string): readonly SearchItem[];
}

const rowHeight = 26;

/** A search box that drives a list of any length, as a combo box does. */
export function SearchList({ label, empty, actions, itemsFor }: Props): ReactElement {
  const id = useId();
  const [search, setSearch] = useState('');
  const [active, setActive] = useState(-1);
  const items = itemsFor(search.trim());
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const shown = active < 0 ? items.findIndex(({ isChosen }) => isChosen) : active;
  useEffect(() => {
    if (shown >= 0) virtualizer.scrollToIndex(shown);
  }, [shown, virtualizer]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive(Math.max(0, Math.min(items.length - 1, shown + step)));
    else if (event.key === 'Enter') items[shown]?.choose();
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className={form.row}>
        <SearchInput
          role="combobox"
          label={`Search ${label}`}
          aria-expanded={items.length > 0}
          aria-controls={id}
          aria-activedescendant={items[active] && `${id}-${active}`}
          value={search}
          onChange={(text) => {
            setSearch(text);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
        />
        {actions}
      </div>
      {items.length === 0 && <p className={styles.nothing}>{empty}</p>}
      <div ref={scroller} id={id} role="listbox" aria-label={label} className={styles.list} hidden={items.length === 0}>
        <div style={{ height: virtualizer.getTotalSize() }} />
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const { text, prefixLength = 0, icon: Icon = File, detail, isChosen, choose } = items[index] as SearchItem;
          return (
            <button
              key={index}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-label={text}
              aria-selected={Boolean(isChosen)}
              data-active={index === active || undefined}
              style={{ top: start, height: rowHeight }}
              onClick={choose}
            >
              <Icon size={14} aria-hidden />
              <span>
                <i>{text.slice(0, prefixLength)}</i>
                {text.slice(prefixLength)}
              </span>
              <small>{detail}</small>
              {isChosen && <Check size={14} aria-hidden />}
            </button>
          );
        })}
      </div>
    </>
  );
}
