import { ssisExtensions } from '@millrace/shared/api';

/** A file from the desktop. Its path is within the folder that was chosen, and has forward slashes. */
export interface Picked {
  readonly path: string;
  readonly file: File;
}

export const isSsisFile = (name: string): boolean =>
  ssisExtensions.some((extension) => name.toLowerCase().endsWith(extension));

/** Nothing happens if the user cancels. */
export function pick(what: 'files' | 'folder', use: (picked: Picked[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  Object.assign(input, what === 'folder' ? { webkitdirectory: true } : { accept: ssisExtensions.join() });
  input.onchange = () =>
    use([...(input.files ?? [])].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
  input.click();
}

async function ssisFilesAt(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    if (!isSsisFile(entry.name)) return [];
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  // A reader gives a folder's entries a hundred at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const child of batch) if (!child.name.startsWith('.')) found.push(...(await ssisFilesAt(child)));
  }
}

/** The dropped files, and the SSIS files within dropped folders. Undefined if the drop has nothing to do with SSIS. */
export function droppedProject({ items }: DataTransfer): Promise<Picked[]> | undefined {
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  if (!dropped.some(({ entry, file }) => entry?.isDirectory || (file && isSsisFile(file.name)))) return undefined;
  const each = dropped.map(({ entry, file }) => {
    if (entry?.isDirectory) return ssisFilesAt(entry);
    return file ? [{ file, path: file.name }] : [];
  });
  return Promise.all(each).then((found) => found.flat());
}
