import { fileRoutes } from '@millrace/shared/api';
import { Folder, FolderOpen, Upload } from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';
import { call, pathFrom, uploadFile, useAction, useDesigner, useRequest } from '../../state/index.ts';
import { Button, passesFilter } from '../../ui/index.ts';
import { DraftInput } from '../controls/draft-input.tsx';
import { Remark } from '../controls/labelled.tsx';
import type { ControlProps } from '../form/field-control.tsx';
import form from '../form/form.module.css';
import { type SearchItem, SearchList } from './search-list.tsx';

/** Those that hold the files, at any depth. */
function foldersOf(files: readonly string[]): string[] {
  const above = files.flatMap((path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  return [...new Set(above)];
}

/** A path that is typed, picked from the workspace's files or folders, or given by an upload. */
export function PathInput({ id, field, value, isShared, onChange }: ControlProps): ReactElement {
  const packageFile = useDesigner(({ file }) => (isShared ? undefined : file));
  const [isBrowsing, setIsBrowsing] = useState(false);
  const listing = useRequest(isBrowsing ? 'files' : undefined, (signal) => call(fileRoutes.list, {}, signal));
  const chooser = useRef<HTMLInputElement>(null);
  const browseButton = useRef<HTMLButtonElement>(null);
  const action = useAction();
  const isFolder = field.holds === 'folder';
  const files = listing.value?.files.map(({ path }) => path) ?? [];
  const folders = isFolder || field.mayBeFolder ? foldersOf(files) : [];
  const nothing = isFolder
    ? 'No such folder of the workspace has files. Type its path.'
    : 'No such file in the workspace. Upload one.';

  function choose(path: string): void {
    onChange(pathFrom(packageFile, path) || '.');
    setIsBrowsing(false);
    browseButton.current?.focus();
  }

  const itemsFor = (search: string): SearchItem[] =>
    [...folders, ...(isFolder ? [] : files)]
      .filter((path) => passesFilter(path, search))
      .map((path) => ({ text: path, icon: folders.includes(path) ? Folder : undefined, choose: () => choose(path) }));

  return (
    <>
      <div className={form.row}>
        <DraftInput id={id} aria-label={field.label} value={String(value ?? '')} onCommit={onChange} />
        <Button
          ref={browseButton}
          icon={FolderOpen}
          aria-expanded={isBrowsing}
          onClick={() => setIsBrowsing(!isBrowsing)}
        >
          Browse
        </Button>
        {!isFolder && (
          <Button icon={Upload} busy={Boolean(action.busy)} onClick={() => chooser.current?.click()}>
            Upload
          </Button>
        )}
        <input
          ref={chooser}
          type="file"
          hidden
          onChange={({ target }) => {
            const file = target.files?.[0];
            if (file) action.run('upload', async () => choose((await uploadFile(file)).path));
            target.value = '';
          }}
        />
      </div>
      {isBrowsing && (
        <SearchList
          label={isFolder ? 'folders' : 'files'}
          itemsFor={itemsFor}
          empty={listing.isPending ? 'Looking…' : (listing.error ?? nothing)}
        />
      )}
      <Remark fault={action.error} />
    </>
  );
}
