import type { Place } from '@millrace/shared/analysis';
import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import {
  type CSSProperties,
  type ReactElement,
  type ReactNode,
  use,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { isWithin, problemWithin, useEditing } from '../context.ts';
import { ScrollerContext } from './pane.tsx';
import styles from './table.module.css';

export interface TableColumn<Row> {
  readonly heading: string;
  /** A CSS grid track. */
  readonly width?: string;
  /** The heading is for screen readers alone. */
  readonly isQuiet?: boolean;
  /** Takes a line of its own, under the row's other cells. */
  readonly isWide?: boolean;
  cell(row: Row): ReactNode;
}

interface Props<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly columns: readonly (TableColumn<Row> | false | undefined)[];
  readonly empty: string;
  keyOf(row: Row): string;
  /** A row shows the problems at its places, and is revealed when one of them is asked for. */
  placesOf(row: Row): readonly Place[];
}

/** How far below the top of its scroller an element lies, kept current as what is above it grows. */
function useOffsetIn(scroller: HTMLElement | null, element: HTMLElement | null): number {
  const [offset, setOffset] = useState(0);
  useLayoutEffect(() => {
    if (!scroller?.firstElementChild || !element) return;
    const measure = (): void =>
      setOffset(element.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop);
    const observer = new ResizeObserver(measure);
    observer.observe(scroller.firstElementChild);
    measure();
    return () => observer.disconnect();
  }, [scroller, element]);
  return offset;
}

/** An editable table inside a `Pane`. Only the rows near the screen exist. */
export function Table<Row>({ label, rows, columns: optional, empty, keyOf, placesOf }: Props<Row>): ReactElement {
  const { analysis, focus, attendTo, trace } = useEditing();
  const columns = optional.filter((column) => typeof column === 'object');
  const narrow = columns.filter(({ isWide }) => !isWide);
  const scroller = use(ScrollerContext);
  const [body, setBody] = useState<HTMLElement | null>(null);
  const scrollMargin = useOffsetIn(scroller, body);
  const virtualizer = useVirtualizer({
    count: rows.length,
    // A row that has just been removed may still be measured.
    getItemKey: (index) => (index < rows.length ? keyOf(rows[index] as Row) : index),
    getScrollElement: () => scroller,
    estimateSize: () => 35 + 50 * (columns.length - narrow.length),
    initialOffset: () => scroller?.scrollTop ?? 0,
    overscan: 12,
    scrollMargin,
  });
  const items = virtualizer.getVirtualItems();

  const focused = focus ? rows.findIndex((row) => placesOf(row).some((area) => isWithin(focus, area))) : -1;
  const revealed = useRef<Place>(undefined);
  useEffect(() => {
    if (focused < 0 || scrollMargin === 0 || revealed.current === focus) return;
    revealed.current = focus;
    virtualizer.scrollToIndex(focused, { align: 'center' });
  }, [focus, focused, scrollMargin, virtualizer]);

  const tracks = narrow.map(({ width = 'minmax(80px, 1fr)' }) => width).join(' ');
  const above = (items[0]?.start ?? scrollMargin) - scrollMargin;
  return (
    <div className={styles.frame}>
      <table
        className={styles.table}
        aria-label={label}
        aria-rowcount={rows.length + 1}
        style={{ '--tracks': tracks } as CSSProperties}
      >
        <thead>
          <tr aria-rowindex={1}>
            {[...columns.entries()].map(([position, { heading, isQuiet, isWide }]) => (
              <th key={position} title={heading} className={isWide ? styles.unseen : undefined}>
                <span className={isQuiet ? styles.unseen : undefined}>{heading}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={setBody} style={{ height: virtualizer.getTotalSize(), paddingTop: above }}>
          {items.map(({ index }) => {
            const row = rows[index] as Row;
            const problem = placesOf(row)
              .map((area) => problemWithin(analysis, area))
              .find(Boolean);
            const turnTo = (): void => {
              if (problem) attendTo(problem.place);
              trace(placesOf(row).findLast(({ column, externalColumn }) => column ?? externalColumn) ?? {});
            };
            return (
              <tr
                key={keyOf(row)}
                ref={virtualizer.measureElement}
                data-index={index}
                data-problem={problem?.severity}
                aria-rowindex={index + 2}
                aria-current={index === focused || undefined}
                onFocus={turnTo}
                onClick={turnTo}
              >
                {[...columns.entries()].map(([position, { isWide, cell }]) => (
                  <td key={position} className={isWide ? styles.wide : undefined}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {rows.length === 0 && <p className={styles.empty}>{empty}</p>}
    </div>
  );
}

export const iconTrack = '24px';
export const typeTrack = '134px';

interface NameProps {
  readonly children: string;
  readonly detail?: string;
  readonly isMuted?: boolean;
}

/** Text in a cell, which gives way with an ellipsis. */
export function Name({ children, detail, isMuted }: NameProps): ReactElement {
  return (
    <span className={clsx(styles.name, isMuted && styles.muted)} title={detail ? `${children} ${detail}` : children}>
      {children} {detail && <small>{detail}</small>}
    </span>
  );
}

export function TypeName({ children }: { children: string }): ReactElement {
  return (
    <span className={styles.typeName} title={children}>
      {children}
    </span>
  );
}
