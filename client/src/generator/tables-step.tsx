import type { Connection } from '@millrace/shared/document';
import { formatTableName, type TableName } from '@millrace/shared/metadata';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactElement, useRef, useState } from 'react';
import { Button, passesFilter, SearchInput } from '../ui/index.ts';
import { type Choice, keyOf, newChoice } from './choices.ts';
import { TableRow } from './table-row.tsx';
import styles from './wizard.module.css';

export type Choices = ReadonlyMap<string, Choice>;

interface Props {
  readonly connection: Connection;
  readonly sources: readonly TableName[];
  readonly destinations: readonly TableName[];
  readonly choices: Choices;
  onChange(change: (choices: Choices) => Choices): void;
}

const rowHeight = 36;
const headings = ['Table', 'Destination', 'Load', 'Watermark', 'Key'];

export function TablesStep({ connection, sources, destinations, choices, onChange }: Props): ReactElement {
  const [search, setSearch] = useState('');
  const shown = sources.filter((table) => passesFilter(formatTableName(table), search));
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  const items = virtualizer.getVirtualItems();

  const tick = (tables: readonly TableName[], isTicked: boolean): void =>
    onChange((current) => {
      const next = new Map(current);
      for (const table of tables) {
        if (isTicked) next.set(keyOf(table), current.get(keyOf(table)) ?? newChoice(table, destinations));
        else next.delete(keyOf(table));
      }
      return next;
    });
  const change = (table: TableName, changes: Partial<Choice>): void =>
    onChange((current) => {
      const choice = current.get(keyOf(table));
      return choice ? new Map(current).set(keyOf(table), { ...choice, ...changes }) : current;
    });

  return (
    <>
      <div className={styles.tools}>
        <SearchInput label="Search tables" value={search} onChange={setSearch} />
        <Button onClick={() => tick(shown, true)}>Tick all</Button>
        <Button onClick={() => tick(shown, false)}>Tick none</Button>
      </div>
      <div ref={scroller} className={styles.scroller}>
        <table className={styles.tables} aria-label="Tables" aria-rowcount={shown.length + 1}>
          <thead>
            <tr aria-rowindex={1}>
              {headings.map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}>
            {items.map(({ index }) => {
              const table = shown[index] as TableName;
              return (
                <tr key={keyOf(table)} aria-rowindex={index + 2} style={{ height: rowHeight }}>
                  <TableRow
                    connection={connection}
                    table={table}
                    choice={choices.get(keyOf(table))}
                    onTick={(isTicked) => tick([table], isTicked)}
                    onChange={(changes) => change(table, changes)}
                  />
                </tr>
              );
            })}
          </tbody>
        </table>
        {shown.length === 0 && (
          <p className={styles.nothing}>
            {search ? 'No table has that in its name.' : `${connection.name} has no tables.`}
          </p>
        )}
      </div>
    </>
  );
}
