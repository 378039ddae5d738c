import { fileRoutes, uploadedSchema, uploadPath } from '@millrace/shared/api';
import type { z } from 'zod';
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

/** The answer's path starts at the workspace. It throws an `ApiError`. */
export async function uploadFile(file: File): Promise<z.infer<typeof uploadedSchema>> {
  const body = new FormData();
  body.append('file', file);
  const uploaded = uploadedSchema.parse(await fetchJson(apiUrl(uploadPath), { method: 'POST', body }));
  void loadFiles();
  return uploaded;
}
