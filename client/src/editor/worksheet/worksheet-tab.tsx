import type { Cell, Grid, GridRow } from '@millrace/shared/components';
import { randomIds } from '@millrace/shared/document';
import { ArrowDown, ArrowUp, type LucideIcon, Trash2 } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { edit } from '../../state/index.ts';
import { IconButton, passesFilter } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { Remark } from '../controls/labelled.tsx';
import { Filter, Pane, Section } from '../controls/pane.tsx';
import { iconTrack, Table, type TableColumn } from '../controls/table.tsx';
import { useFilter } from '../controls/use-filter.ts';
import { ComponentForm } from '../form/component-form.tsx';
import { fieldGroups, worksheetOf } from '../layout.ts';
import { CellControl } from './cell.tsx';
import styles from './worksheet.module.css';

const rowsWorthFiltering = 12;
/** Of a cell, in characters. */
const usualWidth = 18;

/** A transform's own tab: the grids that its definition describes, with its properties under the first. */
export function WorksheetTab(): ReactElement {
  const { analysis } = useEditing();
  const { definition } = analysis;
  const grids = useMemo(() => worksheetOf(analysis), [analysis]);
  const [filter, setFilter] = useFilter();
  const offersFilter = filter !== '' || grids.some(({ rows }) => rows.length > rowsWorthFiltering);
  const [first, ...rest] = grids.map((grid) => <GridSection key={grid.title} grid={grid} filter={filter} />);
  return (
    <Pane toolbar={offersFilter && <Filter value={filter} onChange={setFilter} />}>
      {grids.length === 0 && <Remark help={definition.summary} />}
      {first}
      <ComponentForm fields={fieldGroups(definition).settings.filter(({ advanced }) => !advanced)} />
      {rest}
    </Pane>
  );
}

function textOf(cell: Cell | undefined): string | undefined {
  if (cell?.kind === 'choice') return cell.options.find(({ value }) => value === cell.value)?.label;
  return cell?.kind === 'label' || cell?.kind === 'text' ? cell.value : undefined;
}

const nameOf = ({ cells }: GridRow): string => cells.map(textOf).find(Boolean) ?? 'the new row';

/** In characters. It does not depend on the cell's value, so that an edit does not move what is about to be clicked. */
function wantedWidth(cell: Cell): number {
  if (cell.kind === 'label') return cell.value.length + (cell.detail?.length ?? 0);
  if (cell.kind === 'choice') return Math.max(...cell.options.slice(0, 50).map(({ label }) => label.length)) + 4;
  return cell.kind === 'comparison' ? 12 : usualWidth;
}

function trackOf(heading: string, cells: readonly Cell[]): string {
  const isTicks = cells.length > 0 && cells.every(({ kind }) => kind === 'checkbox');
  if (isTicks) return `${Math.max(24, heading.length * 6 + 6)}px`;
  if (cells.some(({ kind }) => kind === 'type')) return 'minmax(134px, 14fr)';
  const wanted =
    cells.length > 0 ? Math.max(12, heading.length + 2, ...cells.slice(0, 50).map(wantedWidth)) : usualWidth;
  return `minmax(84px, ${Math.min(wanted, 26)}fr)`;
}

function columnsOf({ headings, rows }: Grid): (TableColumn<GridRow> | false)[] {
  const cells = headings.map((heading, index): TableColumn<GridRow> => {
    const present = rows.flatMap((row) => row.cells[index] ?? []);
    return {
      heading,
      width: trackOf(heading, present),
      isWide: present.some(({ kind }) => kind === 'expression'),
      cell(row) {
        const cell = row.cells[index];
        return cell && <CellControl cell={cell} label={`${heading} of ${nameOf(row)}`} />;
      },
    };
  });
  const button = (
    command: 'moveUp' | 'moveDown' | 'remove',
    heading: string,
    icon: LucideIcon,
  ): TableColumn<GridRow> | false =>
    rows.some((row) => row[command]) && {
      heading,
      width: iconTrack,
      isQuiet: true,
      cell(row) {
        const run = row[command];
        const label = `${heading} ${nameOf(row)}`;
        // A row at the end of the order keeps both arrows, so that they line up.
        const isShown = run || (command !== 'remove' && (row.moveUp || row.moveDown));
        return (
          isShown && (
            <IconButton size="small" icon={icon} label={label} disabled={!run} onClick={run && (() => edit(run))} />
          )
        );
      },
    };
  return [
    ...cells,
    button('moveUp', 'Move up', ArrowUp),
    button('moveDown', 'Move down', ArrowDown),
    button('remove', 'Remove', Trash2),
  ];
}

/** A row whose key is its name takes over its own element when it is renamed, so that the focus stays in it. */
function useLastingKeys(rows: readonly GridRow[]): ReadonlyMap<string, string> {
  const [keys, setKeys] = useState<ReadonlyMap<string, string>>(new Map());
  const before = [...keys];
  const present = new Set(rows.map(({ key }) => key));
  if (JSON.stringify([...present]) === JSON.stringify([...keys.keys()])) return keys;
  const next = new Map(
    rows.map(({ key }, index) => {
      const [replaced = key, inherited] = before[index] ?? [];
      return [key, keys.get(key) ?? (inherited && !present.has(replaced) ? inherited : randomIds(key))];
    }),
  );
  setKeys(next);
  return next;
}

function GridSection({ grid, filter }: { grid: Grid; filter: string }): ReactElement {
  const { title, help, actions } = grid;
  const keys = useLastingKeys(grid.rows);
  const rows = grid.rows.filter(({ cells }) => passesFilter(cells.map(textOf).join('\n'), filter));
  return (
    <Section title={title} help={help}>
      {(grid.rows.length > 0 || actions.length === 0) && (
        <Table
          label={title}
          rows={rows}
          columns={columnsOf(grid)}
          empty={filter ? 'No rows to show.' : 'Nothing to show yet.'}
          keyOf={({ key }) => keys.get(key) ?? key}
          placesOf={({ cells }) => cells.flatMap((cell) => cell?.place ?? [])}
        />
      )}
      {grid.rows.length === 0 && actions.length > 0 && !help && <Remark help="Nothing yet. Start with one of these:" />}
      {actions.length > 0 && (
        <div className={styles.actions}>
          {actions.map((cell) => {
            const label = cell.placeholder ?? String(cell.value);
            return <CellControl key={label} cell={cell} label={label} />;
          })}
        </div>
      )}
    </Section>
  );
}
