import type { Column } from '@millrace/shared/analysis';
import type { Path } from '@millrace/shared/document';
import { originsOf } from '@millrace/shared/lineage';
import { formatType } from '@millrace/shared/types';
import { listOf } from '@millrace/shared/wording';
import { ArrowDown, ArrowUp, Search, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { VirtualList } from '../editor/controls/virtual-list.tsx';
import { focusPane, select, useDesigner, useDocument } from '../state/index.ts';
import { counted, IconButton, TextInput } from '../ui/index.ts';
import styles from './lineage.module.css';
import { traceColumn, useTraced } from './traced.ts';

const columnsWorthFiltering = 8;

/** The columns on a path, with their types, origins and order. */
export function PathInspector({ path: { from, to } }: { readonly path: Path }): ReactElement | null {
  const document = useDocument();
  const analysis = useDesigner((state) => state.analysis);
  const traced = useTraced(({ at }) => at?.column);
  const [filter, setFilter] = useState('');
  const nameOf = (id: string): string | undefined => analysis.components.get(id)?.component.name;
  const set = analysis.components.get(from.component)?.outputs.get(from.port);
  if (!set) return null;
  const { columns, byId, sortKeys, isComplete } = set;
  const order = sortKeys.map(({ column, descending }) => `${byId.get(column)?.name}${descending ? ' descending' : ''}`);

  function row({ id, name, type, isUnresolved }: Column): ReactElement {
    const at = { ...to, side: 'input', column: id } as const;
    const origin = listOf(originsOf(document, analysis, at).map((each) => `${nameOf(each.component)}.${each.name}`));
    const position = sortKeys.findIndex(({ column }) => column === id);
    const Arrow = sortKeys[position]?.descending ? ArrowDown : ArrowUp;
    return (
      <button type="button" className={styles.column} aria-pressed={id === traced} onClick={() => traceColumn(at)}>
        <span title={name}>
          {position >= 0 && <Arrow size={12} role="img" aria-label={`Sort key ${position + 1}`} />}
          {name}
        </span>{' '}
        <code>{isUnresolved ? 'No type' : formatType(type)}</code> <small title={origin}>{origin}</small>
      </button>
    );
  }

  function close(): void {
    select([]);
    focusPane('canvas');
  }

  return (
    <section className={styles.inspector} aria-label="Path">
      <div className={styles.heading}>
        <div>
          <h2>
            {nameOf(from.component)} → {nameOf(to.component)}
          </h2>
          <p>
            {from.port} · {counted(columns.length, 'column')} ·{' '}
            {order.length > 0 ? `Sorted by ${order.join(', ')}` : 'Not sorted'}
          </p>
        </div>
        <IconButton size="small" icon={X} label="Close the path's columns" onClick={close} />
      </div>
      {!isComplete && <p>Columns are missing until the problems upstream are mended.</p>}
      {columns.length > columnsWorthFiltering && (
        <TextInput
          type="search"
          icon={Search}
          aria-label="Filter the path's columns"
          placeholder="Filter columns"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <div className={styles.headings} aria-hidden>
        <span>Column</span>
        <span>Type</span>
        <span>Origin</span>
      </div>
      <VirtualList
        label="Columns of the path"
        items={columns.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()))}
        rowHeight={25}
        className={styles.columns}
      >
        {row}
      </VirtualList>
    </section>
  );
}
