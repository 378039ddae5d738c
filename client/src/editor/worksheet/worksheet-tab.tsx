import type { Cell, Grid, GridRow } from '@millrace/shared/components';
import { randomIds } from '@millrace/shared/document';
import { ArrowDown, ArrowUp, type LucideIcon, Trash2 } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { edit } from '../../state/index.ts';
import { IconButton } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { Remark } from '../controls/labelled.tsx';
import { Filter, Pane, passesFilter, Section } from '../controls/pane.tsx';
import { iconTrack, Table, type TableColumn, typeTrack } from '../controls/table.tsx';
import { useFilter } from '../controls/use-filter.ts';
import { ComponentForm } from '../form/component-form.tsx';
import { fieldGroups, worksheetOf } from '../layout.ts';
import { CellControl } from './cell.tsx';
import styles from './worksheet.module.css';

const rowsWorthFiltering = 12;

/** A transform's own tab: its properties, and the grids that its definition describes. */
export function WorksheetTab(): ReactElement {
  const { analysis } = useEditing();
  const { definition } = analysis;
  const grids = useMemo(() => worksheetOf(analysis), [analysis]);
  const [filter, setFilter] = useFilter();
  const offersFilter = filter !== '' || grids.some(({ rows }) => rows.length > rowsWorthFiltering);
  return (
    <Pane toolbar={offersFilter && <Filter value={filter} onChange={setFilter} />}>
      {grids.length === 0 && <Remark help={definition.summary} />}
      <ComponentForm fields={fieldGroups(definition).settings.filter(({ advanced }) => !advanced)} />
      {grids.map((grid) => (
        <GridSection key={grid.title} grid={grid} filter={filter} />
      ))}
    </Pane>
  );
}

function textOf(cell: Cell | undefined): string | undefined {
  if (cell?.kind === 'choice') return cell.options.find(({ value }) => value === cell.value)?.label;
  return cell?.kind === 'label' || cell?.kind === 'text' ? cell.value : undefined;
}

const nameOf = ({ cells }: GridRow): string => cells.map(textOf).find(Boolean) ?? 'the new row';

function trackOf(heading: string, kind: Cell['kind'] | undefined): string | undefined {
  if (kind === 'checkbox') return `${Math.max(24, heading.length * 6 + 6)}px`;
  if (kind === 'type') return typeTrack;
  return kind === 'comparison' ? 'minmax(80px, 0.8fr)' : undefined;
}

function columnsOf({ headings, rows }: Grid): (TableColumn<GridRow> | false)[] {
  const cells = headings.map((heading, index): TableColumn<GridRow> => {
    const kinds = new Set(rows.flatMap((row) => row.cells[index]?.kind ?? []));
    return {
      heading,
      width: trackOf(heading, kinds.size === 1 ? [...kinds][0] : undefined),
      isWide: kinds.has('expression'),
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
        return (
          run && <IconButton size="small" icon={icon} label={`${heading} ${nameOf(row)}`} onClick={() => edit(run)} />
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
