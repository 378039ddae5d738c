import { searchRoutes } from '@millrace/shared/api';
import type { Usage } from '@millrace/shared/lineage';
import { listOf } from '@millrace/shared/wording';
import { Code, Columns3, File, type LucideIcon, Search, Table2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { VirtualList } from '../editor/controls/virtual-list.tsx';
import { call, openPackage, packageNameOf, reveal, saveNow, useDesigner, useRequest } from '../state/index.ts';
import { counted, Dialog, Notice, TextInput } from '../ui/index.ts';
import styles from './lineage.module.css';

const icons: Record<Usage['kind'], LucideIcon> = { table: Table2, file: File, column: Columns3, sql: Code };

interface Props {
  readonly initial: string;
  onClose(): void;
}

export function SearchDialog({ initial, onClose }: Props): ReactElement {
  const [typed, setTyped] = useState(initial);
  const text = typed.trim();
  const { value, error, isPending } = useRequest(text || undefined, async (signal) => {
    await saveNow();
    return call(searchRoutes.usages, { text }, signal);
  });
  const { packages = [], unreadable = [] } = value ?? {};
  const found = packages.flatMap(({ file, usages }) =>
    usages.map((usage, index) => ({ file, usage, isFirst: index === 0 })),
  );

  async function go(file: string, { place }: Usage): Promise<void> {
    onClose();
    if (file !== useDesigner.getState().file) await openPackage(file);
    if (file === useDesigner.getState().file) reveal(place);
  }

  function summary(): string {
    if (!text) return 'Type any part of a name, or table.column. SQL and file paths are searched too.';
    if (isPending) return 'Searching…';
    return found.length > 0
      ? `${counted(found.length, 'use')} in ${counted(packages.length, 'package')}`
      : `No package uses ${text}.`;
  }

  return (
    <Dialog
      title="Find in every package"
      width={620}
      onClose={onClose}
      onSubmit={() => !isPending && found[0] && void go(found[0].file, found[0].usage)}
    >
      <TextInput
        icon={Search}
        aria-label="Table or column"
        placeholder="A table or column"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {error ? (
        <Notice tone="error">{error}</Notice>
      ) : (
        <p role="status" className={styles.summary}>
          {summary()}
        </p>
      )}
      <VirtualList label="Uses" items={found} rowHeight={28} className={styles.results}>
        {({ file, usage, isFirst }) => {
          const Icon = icons[usage.kind];
          return (
            <>
              {isFirst && <h3>{packageNameOf(file)}</h3>}
              <button type="button" className={styles.link} onClick={() => go(file, usage)}>
                <Icon size={14} role="img" aria-label={usage.kind} />
                <span>
                  <strong>{usage.owner}</strong> {usage.verb} <code>{usage.text}</code>
                </span>
              </button>
            </>
          );
        }}
      </VirtualList>
      {unreadable.length > 0 && (
        <Notice tone="warning">Could not be read, and so was not searched: {listOf(unreadable)}.</Notice>
      )}
    </Dialog>
  );
}
