import { packageRoutes } from '@millrace/shared/api';
import { type PackageDocument, serialize } from '@millrace/shared/document';
import { record } from '@millrace/shared/editing';
import { create } from 'zustand';
import { toast } from '../ui/toast.tsx';
import { call, hasStatus, messageOf } from './api.ts';
import { takeDraft, writeDraft } from './drafts.ts';
import { travelTo } from './edit.ts';
import { revalidate } from './questions.ts';
import { useDesigner } from './store.ts';

interface SavingState {
  readonly status: 'saved' | 'saving' | 'failed' | 'conflict';
  readonly reason?: string;
  /** The unsaved edits would outlive a reload. */
  readonly isDraftKept: boolean;
}

export const useSaving = create<SavingState>(() => ({ status: 'saved', isDraftKept: true }));

export interface OnDisk {
  readonly version: string;
  readonly document: PackageDocument;
}

/** The open package's file, as this tab last knew it. */
interface Base extends OnDisk {
  readonly file: string;
  readonly unconfirmed?: PackageDocument;
}

const pauseMilliseconds = 400;
const retryMilliseconds = 2000;

let base: Base | undefined;
let timer: number | undefined;
let queue: Promise<unknown> = Promise.resolve();

const present = (): PackageDocument => useDesigner.getState().history.present;
const status = (): SavingState['status'] => useSaving.getState().status;
const setStatus = (to: SavingState['status'], reason?: string): void => useSaving.setState({ status: to, reason });
const isSame = (a: PackageDocument, b: PackageDocument | undefined): boolean =>
  b !== undefined && serialize(a) === serialize(b);

/** Work on the file takes turns, since each step needs the version that the last one left. */
function inTurn(work: (known: Base) => Promise<void>): Promise<void> {
  const done = queue.then(() => base && work(base));
  queue = done.catch(() => undefined);
  return done;
}

function saveAfter(milliseconds: number): void {
  clearTimeout(timer);
  timer = window.setTimeout(saveNow, milliseconds);
}

function keepDraft(): void {
  if (!base || status() === 'saved') return;
  const { file, version, unconfirmed } = base;
  useSaving.setState({ isDraftKept: writeDraft(file, { version, document: present(), unconfirmed }) });
}

/** The file holds this. Whatever has been edited since is saved next. */
function settle(file: string, { version, document }: OnDisk): void {
  base = { file, version, document };
  setStatus(present() === document ? 'saved' : 'saving');
  if (status() === 'saved') writeDraft(file, undefined);
  else saveAfter(pauseMilliseconds);
}

/** Undefined when the file is gone. A damaged file is refused, so that it is never written over. */
async function readFile(file: string): Promise<OnDisk | undefined> {
  const opened = await call(packageRoutes.open, { file }).catch((error: unknown) => {
    if (!hasStatus(error, 404)) throw error;
  });
  if (opened && 'fault' in opened) throw new Error(`${file} is damaged on disk. ${opened.fault.message}`);
  return opened || undefined;
}

async function save(known: Base): Promise<void> {
  const [{ file, version }, document] = [known, present()];
  if (status() === 'saved') return;
  if (status() === 'conflict') return keepDraft();
  const hadFailed = status() === 'failed';
  try {
    // A save whose answer was lost may have arrived, and is then no conflict.
    const onDisk = known.unconfirmed && (await readFile(file));
    const from = onDisk && isSame(onDisk.document, known.unconfirmed) ? onDisk.version : version;
    base = { ...known, version: from, unconfirmed: document };
    keepDraft();
    settle(file, { document, ...(await call(packageRoutes.save, { file, version: from, document })) });
    if (hadFailed) revalidate();
  } catch (error) {
    setStatus(hasStatus(error, 404, 409) ? 'conflict' : 'failed', messageOf(error));
    keepDraft();
    if (status() === 'failed') saveAfter(retryMilliseconds);
  }
}

/** It never throws: `useSaving` tells how it went. */
export function saveNow(): Promise<void> {
  clearTimeout(timer);
  return inTurn(save);
}

const adopt = (document: PackageDocument): void => travelTo(record(useDesigner.getState().history, document));

/** Starts saving the package that has just been opened, and brings back edits that never reached its file. */
export function beginSaving(file: string, onDisk: OnDisk): void {
  const draft = takeDraft(file);
  settle(file, onDisk);
  if (!draft || isSame(onDisk.document, draft.document)) return;
  adopt(draft.document);
  if (draft.version !== onDisk.version && !isSame(onDisk.document, draft.unconfirmed)) {
    base = { ...onDisk, file, version: draft.version };
    setStatus('conflict');
  }
  keepDraft();
}

/** Makes a last attempt to save. What that does not save stays in the draft. */
export async function endSaving(): Promise<void> {
  await saveNow();
  keepDraft();
  base = undefined;
  setStatus('saved');
}

/** Ends a conflict by writing this tab's package over the file. */
export const keepMine = (): Promise<void> =>
  inTurn(async ({ file }) => {
    const [theirs, document] = [await readFile(file), present()];
    const { version } = theirs
      ? await call(packageRoutes.save, { file, version: theirs.version, document })
      : await call(packageRoutes.create, { file, document });
    settle(file, { version, document });
  });

/** Ends a conflict by taking the file as it is. Undo brings this tab's package back. */
export const takeTheirs = (): Promise<void> =>
  inTurn(async ({ file }) => {
    const theirs = await readFile(file);
    if (!theirs) throw new Error(`${file} is no longer there. Keep your version to write it again.`);
    adopt(theirs.document);
    settle(file, theirs);
  });

/** With nothing unsaved, a change on disk, such as a `git pull`, is simply taken in. */
async function followDisk({ file, version }: Base): Promise<void> {
  const theirs = status() === 'saved' ? await readFile(file).catch(() => undefined) : undefined;
  if (!theirs || theirs.version === version || status() !== 'saved') return;
  adopt(theirs.document);
  settle(file, theirs);
  toast(`${file} changed on disk, and has been loaded again.`);
}

export function startAutosave(): void {
  useDesigner.subscribe(({ history }, earlier) => {
    if (!base || history.present === earlier.history.present) return;
    if (status() === 'saved') setStatus('saving');
    saveAfter(pauseMilliseconds);
  });
  window.addEventListener('focus', () => void inTurn(followDisk));
  window.addEventListener('pagehide', keepDraft);
  window.addEventListener('beforeunload', (event) => {
    keepDraft();
    if (status() !== 'saved' && !useSaving.getState().isDraftKept) event.preventDefault();
  });
}
