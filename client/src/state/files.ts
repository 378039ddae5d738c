import { fileRoutes, uploadedSchema, uploadLimitMegabytes, uploadPath, uploadTooLarge } from '@millrace/shared/api';
import { folderOf, rebasePath } from '@millrace/shared/clipboard';
import type * as z from 'zod';
import { create } from 'zustand';
import { apiUrl, call, fetchJson, messageOf } from './api.ts';

interface FilesState {
  /** The workspace's data files, once they have been listed. */
  readonly files?: z.infer<typeof fileRoutes.list.response>['files'];
  readonly fault?: string;
}

export const useFiles = create<FilesState>(() => ({}));

export async function loadFiles(): Promise<void> {
  try {
    useFiles.setState({ ...(await call(fileRoutes.list, {})), fault: undefined });
  } catch (error) {
    useFiles.setState({ fault: messageOf(error) });
  }
}

/** A path of the workspace, as a package writes it. Without a package, it stays as it is. */
export const pathFrom = (packageFile: string | undefined, path: string): string =>
  rebasePath(path, '', folderOf(packageFile ?? ''));

/** The answer's path starts at the workspace. What it throws is fit to show. */
export async function uploadFile(file: File): Promise<z.infer<typeof uploadedSchema>> {
  // A browser would send all of it before it listened to the server's refusal.
  if (file.size > uploadLimitMegabytes * 2 ** 20) throw new Error(uploadTooLarge(uploadLimitMegabytes));
  const body = new FormData();
  body.append('file', file);
  const uploaded = uploadedSchema.parse(await fetchJson(apiUrl(uploadPath), { method: 'POST', body }));
  void loadFiles();
  return uploaded;
}
