import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactElement,
  type RefObject,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
} from 'react';
import type { Selection } from './board.tsx';
import styles from './mapping.module.css';
import { across, type Bank, type End, type Link } from './model.ts';

export const rowHeight = 28;

export interface Viewport {
  readonly top: number;
  readonly height: number;
}

interface Props {
  readonly ref: RefObject<HTMLDivElement | null>;
  readonly bank: Bank;
  readonly title: string;
  readonly ends: readonly End[];
  readonly linksOf: ReadonlyMap<End, readonly Link[]>;
  readonly selection: Selection;
  /** What a drag would land on. */
  readonly target: End | undefined;
  readonly hintId: string;
  onViewport(viewport: Viewport): void;
  onPress(end: End, event: PointerEvent): void;
  onSelect(end: End): void;
  onActivate(end: End): void;
  onUnmap(end: End): void;
  /** The user moves to the other list. */
  onCross(): void;
  /** Given while there is something for Escape to cancel. */
  readonly onCancel: (() => void) | undefined;
}

const fitRemarks = { safe: '', checked: ', checked on every row', incompatible: ', which does not fit' };

function stateOf(bank: Bank, end: End, links: readonly Link[]): string {
  if (links.length === 0) return end.isRequired ? 'required, unmapped' : 'unmapped';
  return `mapped to ${links.map((link) => link[across(bank)].name + fitRemarks[link.level]).join(' and ')}`;
}

export function ColumnList(props: Props): ReactElement {
  const { ref, bank, title, ends, linksOf, selection, target, hintId, onCancel } = props;
  const id = useId();
  const virtualizer = useVirtualizer({
    count: ends.length,
    getScrollElement: () => ref.current,
    estimateSize: () => rowHeight,
    overscan: 6,
  });
  const index = ends.findIndex((end) => end.id === selection[bank]);
  const rows = virtualizer.getVirtualItems();

  const report = (): void =>
    props.onViewport({ top: ref.current?.scrollTop ?? 0, height: ref.current?.clientHeight ?? 0 });
  const reportSize = useEffectEvent(report);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => reportSize());
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [ref]);

  const reveal = useEffectEvent((chosen: Selection): void => {
    if (chosen[bank] !== undefined && index >= 0) virtualizer.scrollToIndex(index);
  });
  useEffect(() => reveal(selection), [selection]);

  function onKeyDown(event: KeyboardEvent): void {
    const end = ends[index];
    const moveTo = (to: number) => (): void => {
      const next = ends[Math.max(0, Math.min(ends.length - 1, to))];
      if (next) props.onSelect(next);
    };
    const actions: Record<string, (() => void) | undefined> = {
      ArrowDown: moveTo(index + 1),
      ArrowUp: moveTo(index - 1),
      PageDown: moveTo(index + 8),
      PageUp: moveTo(index - 8),
      Home: moveTo(0),
      End: moveTo(ends.length - 1),
      [bank === 'left' ? 'ArrowRight' : 'ArrowLeft']: props.onCross,
      Enter: end ? () => props.onActivate(end) : moveTo(0),
      Delete: () => end && props.onUnmap(end),
      Backspace: () => end && props.onUnmap(end),
      Escape: onCancel,
    };
    const action = actions[event.key === ' ' ? 'Enter' : event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  return (
    <div className={styles.list}>
      <h3 title={title}>{title}</h3>
      <div
        ref={ref}
        role="listbox"
        tabIndex={0}
        data-bank={bank}
        aria-label={title}
        aria-describedby={hintId}
        aria-activedescendant={rows.some((row) => row.index === index) ? `${id}-${index}` : undefined}
        onScroll={report}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize() }} />
        {rows.map(({ index: row, start }) => {
          const end = ends[row] as End;
          const links = linksOf.get(end) ?? [];
          const isWanting = links.length === 0 && end.isRequired;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active option
            <div
              key={end.id}
              id={`${id}-${row}`}
              role="option"
              className={styles.row}
              style={{ top: start, height: rowHeight }}
              title={`${end.name} ${end.detail}`}
              aria-label={`${end.name}, ${end.detail}, ${stateOf(bank, end, links)}`}
              aria-selected={row === index}
              aria-posinset={row + 1}
              aria-setsize={ends.length}
              data-end={end.id}
              data-target={end === target || undefined}
              data-lost={!end.type || undefined}
              onPointerDown={(event) => props.onPress(end, event)}
            >
              <span>{end.name}</span>
              {isWanting && <b>required</b>}
              <small>{end.detail}</small>
            </div>
          );
        })}
      </div>
      {ends.length === 0 && <p>No columns to show.</p>}
    </div>
  );
}
