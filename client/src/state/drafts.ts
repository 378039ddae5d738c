import { migrating, type PackageDocument, packageSchema, type WorkspaceDocument } from '@millrace/shared/document';
import * as z from 'zod';
import { create } from 'zustand';
import { keysStartingWith, recall, remember } from './storage.ts';
import { useWorkspace } from './workspace.ts';

/** Edits that the server may not have, kept in the browser. */
const draftSchema = z.object({
  /** The version of the file that the edits started from. */
  version: z.string(),
  document: migrating(packageSchema),
  /** Sent since that version without an answer, so the file may hold it. */
  unconfirmed: migrating(packageSchema).optional(),
});

export interface Draft extends z.infer<typeof draftSchema> {
  /** Millrace 0.1 filed its drafts under the workspace's name alone, so this one may be another workspace's. */
  readonly isUnclaimed?: boolean;
}

/** One opening of a package in one tab. Each has a draft of its own, so that no tab can drop what another has left. */
export interface Opening {
  readonly file: string;
  readonly opening: number;
}

/** A draft is parsed only when it is needed, so that one which cannot be read is never written over. */
const entriesSchema = z.array(z.looseObject({ opening: z.number() }));
type Entries = z.infer<typeof entriesSchema>;

function prefixOf(isUnclaimed: boolean): string {
  const { id, name } = useWorkspace.getState();
  return isUnclaimed ? `draft:${name}:` : `edits:${id}:`;
}

const shelves = [false, true];

const entriesOf = (file: string, isUnclaimed: boolean): Entries =>
  recall(prefixOf(isUnclaimed) + file, entriesSchema) ?? [];

/** The drafts that this browser holds for the workspace. */
export const useDrafts = create<{ readonly openings: readonly Opening[] }>(() => ({ openings: [] }));

export function listDrafts(): void {
  const openings = shelves.flatMap((isUnclaimed) =>
    keysStartingWith(prefixOf(isUnclaimed)).flatMap((file) =>
      entriesOf(file, isUnclaimed).map(({ opening }) => ({ file, opening })),
    ),
  );
  useDrafts.setState({ openings });
}

/** The latest first. */
export const draftsOf = (file: string): (Draft & Opening)[] =>
  shelves.flatMap((isUnclaimed) =>
    entriesOf(file, isUnclaimed)
      .reverse()
      .flatMap((entry) => {
        const { data } = draftSchema.safeParse(entry);
        return data ? { ...data, file, opening: entry.opening, isUnclaimed } : [];
      }),
  );

/** Gives the drafts of an imported package what the server gives its file as it opens. The importer loads only then. */
export async function rereadDrafts(file: string, workspace: WorkspaceDocument): Promise<void> {
  if (useWorkspace.getState().fault || !draftsOf(file).some(({ document }) => document.foreign !== undefined)) return;
  const { rereadPackage } = await import('@millrace/shared/dtsx/reread');
  const reread = (document: PackageDocument): PackageDocument => rereadPackage(document, workspace);
  for (const draft of draftsOf(file).reverse()) {
    const { document, unconfirmed } = draft;
    writeDraft(draft, { ...draft, document: reread(document), unconfirmed: unconfirmed && reread(unconfirmed) });
  }
}

/** Replaces or drops one opening's draft. It gives false when the browser has no room for it. */
export function writeDraft({ file, opening }: Opening, draft: Draft | undefined): boolean {
  const written = shelves.map((isUnclaimed) => {
    const entries: Entries = entriesOf(file, isUnclaimed).filter((entry) => entry.opening !== opening);
    const { version, document, unconfirmed } = draft ?? {};
    if (draft && Boolean(draft.isUnclaimed) === isUnclaimed) entries.push({ version, document, unconfirmed, opening });
    return remember(prefixOf(isUnclaimed) + file, entries.length > 0 ? entries : undefined);
  });
  return written.every(Boolean);
}
