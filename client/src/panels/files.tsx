import { downloadPath } from '@millrace/shared/api';
import { folderOf } from '@millrace/shared/clipboard';
import { Download, FileText, FolderOpen, Plus, Upload } from 'lucide-react';
import { type ChangeEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { addFileSource, dragProps } from '../canvas/index.ts';
import { apiUrl, loadFiles, toastError, uploadFile, useFiles } from '../state/index.ts';
import { EmptyState, formatBytes, IconButton, Notice, passesFilter, SearchInput, toast } from '../ui/index.ts';
import styles from './sidebar.module.css';

const mostShown = 300;

function FileRow({ path, bytes }: { readonly path: string; readonly bytes: number }): ReactElement {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return (
    <div className={styles.item} title={path} {...dragProps('file', path)}>
      <FileText size={15} className={styles.muted} aria-hidden />
      <span className={styles.name}>{name}</span>
      <span className={styles.size}>{formatBytes(bytes)}</span>
      <span className={styles.rowActions}>
        <IconButton size="small" icon={Plus} label={`Add a source for ${name}`} onClick={() => addFileSource(path)} />
        <a
          className={styles.download}
          href={apiUrl(downloadPath, { path })}
          download={name}
          aria-label={`Download ${name}`}
          title="Download"
        >
          <Download size={14} aria-hidden />
        </a>
      </span>
    </div>
  );
}

export function FilesPanel(): ReactElement {
  const { files, fault } = useFiles();
  const [query, setQuery] = useState('');
  const [isUploading, setUploading] = useState(false);
  const chooser = useRef<HTMLInputElement>(null);
  useEffect(() => void loadFiles(), []);

  async function upload({ target }: ChangeEvent<HTMLInputElement>): Promise<void> {
    setUploading(true);
    for (const file of [...(target.files ?? [])]) {
      await uploadFile(file).then(({ path }) => toast(`Uploaded ${path}.`), toastError);
    }
    target.value = '';
    setUploading(false);
  }

  const matches = (files ?? []).filter(({ path }) => passesFilter(path, query));
  const shown = matches.slice(0, mostShown);
  return (
    <>
      <div className={styles.tools}>
        <SearchInput label="Search files" value={query} onChange={setQuery} />
        <IconButton
          variant="secondary"
          icon={Upload}
          label="Upload files"
          busy={isUploading}
          onClick={() => chooser.current?.click()}
        />
        <input ref={chooser} type="file" multiple hidden onChange={upload} />
      </div>
      {fault && (
        <Notice tone="error" className={styles.notice}>
          {fault}
        </Notice>
      )}
      {files && matches.length === 0 && (
        <EmptyState icon={FolderOpen} title="No files">
          Upload one, or drop it on the canvas.
        </EmptyState>
      )}
      <ul className={styles.list} aria-label="Files">
        {[...new Set(shown.map(({ path }) => folderOf(path)))].sort().map((folder) => (
          <li key={folder}>
            <h2 className={styles.folder}>{folder}/</h2>
            {shown.flatMap((file) => (folderOf(file.path) === folder ? <FileRow key={file.path} {...file} /> : []))}
          </li>
        ))}
        {matches.length > mostShown && (
          <li className={styles.folder}>Search to see {matches.length - mostShown} more</li>
        )}
      </ul>
    </>
  );
}
