import { packageSchema } from '@millrace/shared/document';
import * as z from 'zod';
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
type Draft = z.infer<typeof draftSchema>;

const keyOf = (file: string): string => `draft:${useWorkspace.getState().name}:${file}`;

/** Each opening of a package has a draft of its own, so that a save in one tab cannot drop what another has left. */
const draftsSchema = z.array(draftSchema.extend({ opening: z.number() }));
let thisOpening = 0;

const draftsOf = (file: string): z.infer<typeof draftsSchema> => recall(keyOf(file), draftsSchema) ?? [];

const draftsBeside = (file: string, own: number): Draft[] => draftsOf(file).filter(({ opening }) => opening !== own);

const keep = (file: string, drafts: readonly Draft[]): boolean =>
  remember(keyOf(file), drafts.length > 0 ? drafts : undefined);

/** Call it on opening a package. It takes over the latest draft of any tab. An older one waits until the package is next opened. */
export function takeDraft(file: string): Draft | undefined {
  thisOpening = Math.random();
  const drafts = draftsOf(file);
  const latest = drafts.pop();
  if (latest) keep(file, drafts);
  return latest;
}

/** Replaces this tab's draft. It gives false when the browser has no room for it. */
export function writeDraft(file: string, draft: Draft | undefined): boolean {
  const own = draft ? [{ ...draft, opening: thisOpening }] : [];
  return keep(file, [...draftsBeside(file, thisOpening), ...own]);
}

/** Gives a function that drops this tab's draft of the open package, even once another package has been opened. */
export function draftDropper(file: string): () => void {
  const own = thisOpening;
  return () => void keep(file, draftsBeside(file, own));
}

export const hasDraft = (file: string): boolean => draftsOf(file).length > 0;

/** For a file that is gone: a new package of that name must not inherit its drafts. */
export function dropDrafts(file: string): void {
  keep(file, []);
}
