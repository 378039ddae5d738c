import { FolderSearch } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { create } from 'zustand';
import type { UserCommand } from '../shell/commands.ts';
import { LazyDialog } from '../ui/index.ts';

const SearchDialog = lazy(async () => ({ default: (await import('./search-dialog.tsx')).SearchDialog }));

/** What the search opens with, while it is open. */
const useSearch = create<{ readonly text?: string }>(() => ({}));

export const findUsages = (text = ''): void => useSearch.setState({ text });

const close = (): void => useSearch.setState({ text: undefined });

export function UsageSearch(): ReactNode {
  const { text } = useSearch();
  if (text === undefined) return null;
  return (
    <LazyDialog onClose={close}>
      <SearchDialog initial={text} onClose={close} />
    </LazyDialog>
  );
}

export const lineageCommands = {
  findUsages: {
    label: 'Find a table or column in every package…',
    icon: FolderSearch,
    keys: ['Mod+Shift+F'],
    run: () => findUsages(),
  },
} satisfies Record<string, UserCommand>;
