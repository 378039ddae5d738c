import { packageSchema } from '@millrace/shared/document';
import { z } from 'zod';
import { recall, remember } from './storage.ts';
import { useWorkspace } from './workspace.ts';

/** Edits that the server may not have, kept in the browser. */
const draftSchema = z.object({
  /** The version of the file that the edits started from. */
  version: z.string(),
  document: packageSchema,
  /** Sent since that version without an answer, so the file may hold it. */
  unconfirmed: packageSchema.optional(),
});
export type Draft = z.infer<typeof draftSchema>;

const keyOf = (file: string): string => `draft:${useWorkspace.getState().name}:${file}`;

export const readDraft = (file: string): Draft | undefined => recall(keyOf(file), draftSchema);

export const writeDraft = (file: string, draft: Draft | undefined): boolean => remember(keyOf(file), draft);
