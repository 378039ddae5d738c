import { type DataType, formatType, isNumeric } from '@millrace/shared/types';
import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { type ReactElement, type ReactNode, useEffect, useMemo, useRef } from 'react';
import styles from './data-grid.module.css';

interface GridColumn {
  readonly name: string;
  readonly type?: DataType;
}

type Row = readonly (string | null)[];

interface DataGridProps {
  readonly label: string;
  readonly columns: readonly GridColumn[];
  readonly rows: readonly Row[];
  /** Something more for each column's header. */
  renderSummary?(column: number): ReactNode;
  /** Makes each column's name a button. */
  onPickColumn?(column: number): void;
}

const rowHeight = 25;
const gutterWidth = 44;
const characterWidth = 7.3;
const longestShown = 500;

function widthOf({ name, type }: GridColumn, index: number, rows: readonly Row[], least: number): number {
  const texts = [name, type ? formatType(type) : '', ...rows.slice(0, 100).map((row) => row[index] ?? '')];
  const longest = Math.max(...texts.map((text) => text.length));
  return Math.round(Math.min(420, Math.max(least, longest * characterWidth + 24)));
}

function Value({ value }: { readonly value: string | null }): ReactNode {
  if (value === null) return <span className={styles.null}>NULL</span>;
  return value.slice(0, longestShown).replace(/\r\n?|\n/g, '↵');
}

/** Draws only the rows and columns in view. It fills a flex column, or takes the height of its rows. */
export function DataGrid({ label, columns, rows, renderSummary, onPickColumn }: DataGridProps): ReactElement {
  const scroller = useRef<HTMLElement>(null);
  const least = renderSummary ? 140 : 72;
  const widths = useMemo(() => columns.map((each, index) => widthOf(each, index, rows, least)), [columns, rows, least]);
  const getScrollElement = (): HTMLElement | null => scroller.current;
  const down = useVirtualizer({ count: rows.length, getScrollElement, estimateSize: () => rowHeight, overscan: 10 });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement,
    estimateSize: (index) => widths[index] ?? least,
    overscan: 3,
  });
  useEffect(() => {
    if (widths.length > 0) across.measure();
  }, [across, widths]);

  const shown = across.getVirtualItems().map(({ index, size, start }, place) => {
    const type = columns[index]?.type;
    const className = clsx(styles.cell, type && isNumeric(type) && styles.number);
    const cell = { className, style: { width: size, marginLeft: place === 0 ? start : 0 }, 'aria-colindex': index + 2 };
    return { index, type, cell };
  });
  const gutter = { className: clsx(styles.cell, styles.gutter), style: { width: gutterWidth } };

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the keyboard
    <section ref={scroller} className={styles.scroller} tabIndex={0} aria-label={label}>
      <table
        className={styles.table}
        style={{ width: across.getTotalSize() + gutterWidth }}
        aria-label={label}
        aria-rowcount={rows.length + 1}
        aria-colcount={columns.length + 1}
      >
        <thead className={styles.head}>
          <tr className={styles.row} aria-rowindex={1}>
            <th {...gutter} scope="col">
              #
            </th>
            {shown.map(({ index, type, cell }) => (
              <th key={index} {...cell} scope="col">
                <div className={styles.name}>
                  {onPickColumn ? (
                    <button type="button" onClick={() => onPickColumn(index)}>
                      {columns[index]?.name}
                    </button>
                  ) : (
                    columns[index]?.name
                  )}
                </div>
                {type && <div className={styles.type}>{formatType(type)}</div>}
                {renderSummary?.(index)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className={styles.body} style={{ height: down.getTotalSize() }}>
          {down.getVirtualItems().map(({ index: row, start }) => (
            <tr key={row} className={styles.row} style={{ top: start, height: rowHeight }} aria-rowindex={row + 2}>
              <th {...gutter} scope="row">
                {row + 1}
              </th>
              {shown.map(({ index, cell }) => (
                <td key={index} {...cell} title={rows[row]?.[index]?.slice(0, longestShown)}>
                  <Value value={rows[row]?.[index] ?? null} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
