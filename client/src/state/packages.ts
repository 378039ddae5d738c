import { packageRoutes } from '@millrace/shared/api';
import { freeName, newPackage, type PackageDocument, packageExtension } from '@millrace/shared/document';
import { startHistory } from '@millrace/shared/editing';
import { create } from 'zustand';
import { toast } from '../ui/toast.tsx';
import { call, hasStatus, messageOf } from './api.ts';
import { awaitColumns, forgetAwaitedColumns, hasNoColumns } from './discovery.ts';
import { draftsOf, rereadDrafts } from './drafts.ts';
import { loadRuns } from './runs.ts';
import { beginSaving, discardEdits, endSaving, type OnDisk, saveNow, useSaving } from './saving.ts';
import { updateModel, useDesigner } from './store.ts';
import { loadWorkspace, useWorkspace } from './workspace.ts';

interface OpeningState {
  readonly isLoading: boolean;
  /** Why nothing is open. Without a file, the workspace itself could not be reached. */
  readonly failure?: { readonly file?: string; readonly message: string; readonly isDamaged?: boolean };
}

export const useOpening = create<OpeningState>(() => ({ isLoading: true }));

/** `sales/Load orders`, for `sales/Load orders.mill.json`. */
export const packageNameOf = (file: string): string =>
  file.endsWith(packageExtension) ? file.slice(0, -packageExtension.length) : file;

const fileOf = (name: string): string => packageNameOf(name.trim()) + packageExtension;

function show(file: string | undefined, document: PackageDocument = newPackage()): void {
  forgetAwaitedColumns();
  updateModel({
    file,
    history: startHistory(document),
    environment: { ...useDesigner.getState().environment, answers: new Map(), memo: new Map() },
    flowId: '',
    handlerId: undefined,
    selection: [],
    editing: undefined,
    focus: undefined,
    notifications: [],
  });
  void loadRuns();
}

type Opened = Pick<OpeningState, 'failure'> & { readonly onDisk?: OnDisk; readonly isGone?: boolean };

async function fetchPackage(file: string): Promise<Opened> {
  try {
    const opened = await call(packageRoutes.open, { file });
    return 'fault' in opened
      ? { failure: { file, message: opened.fault.message, isDamaged: true } }
      : { onDisk: opened };
  } catch (error) {
    return { failure: { file, message: messageOf(error) }, isGone: hasStatus(error, 404) };
  }
}

let latestOpening = 0;

/** With no file, it only closes the open package. It never throws: `useOpening` says why a package did not open. */
export async function openPackage(file: string | undefined): Promise<void> {
  const opening = ++latestOpening;
  useOpening.setState({ isLoading: true });
  await saveNow();
  const { onDisk, failure, isGone }: Opened = file === undefined ? {} : await fetchPackage(file);
  if (file !== undefined) await rereadDrafts(file, useDesigner.getState().environment.workspace);
  // The earlier package could still be edited, or a failed save of it tried again, while this one was fetched.
  await saveNow();
  if (opening !== latestOpening) return;
  if (!endSaving()) {
    useOpening.setState({ isLoading: false });
    return toast('This package stays open: its edits are not saved, and the browser has no room to keep them.', {
      kind: 'error',
    });
  }
  const document = onDisk?.document ?? (file !== undefined && isGone ? draftsOf(file)[0]?.document : undefined);
  show(document && file, document);
  if (file !== undefined && document) {
    beginSaving(file, onDisk);
    awaitColumns(hasNoColumns);
  }
  useOpening.setState({ isLoading: false, failure: document ? undefined : failure });
}

/** The package that the user is looking at, even if it could not be opened. */
export const currentFile = (): string | undefined => useDesigner.getState().file ?? useOpening.getState().failure?.file;

export async function createPackage(name: string): Promise<void> {
  const file = fileOf(name);
  await call(packageRoutes.create, { file });
  await Promise.all([loadWorkspace(), openPackage(file)]);
}

/** Ends a conflict by keeping both: the file stays as it is, and this tab's package gets a new one. */
export async function saveAsCopy(): Promise<void> {
  const { file, history } = useDesigner.getState();
  if (file === undefined) return;
  const taken = useWorkspace.getState().packages.map(packageNameOf);
  const copy = fileOf(freeName(`${packageNameOf(file)} copy`, taken));
  await call(packageRoutes.create, { file: copy, document: history.present });
  if (useDesigner.getState().history === history) discardEdits();
  await Promise.all([loadWorkspace(), openPackage(copy)]);
}

/** Closes the open package without its unsaved edits, and opens the first. */
export async function abandonPackage(): Promise<void> {
  await loadWorkspace();
  discardEdits();
  await openPackage(useWorkspace.getState().packages[0]);
}

/** Sentences on what would lead elsewhere under the new name. */
export async function renameEffects(file: string, name: string): Promise<string[]> {
  await saveNow();
  return (await call(packageRoutes.renameEffects, { file, to: fileOf(name) })).effects;
}

export async function renamePackage(file: string, name: string): Promise<void> {
  const [to, isCurrent] = [fileOf(name), file === currentFile()];
  if (to === file) return;
  await saveNow();
  if (isCurrent ? useSaving.getState().status !== 'saved' : draftsOf(file).length > 0) {
    throw new Error(`${packageNameOf(file)} has edits that are not saved yet. Save them before you rename it.`);
  }
  await call(packageRoutes.rename, { file, to });
  await Promise.all([loadWorkspace(), isCurrent && openPackage(to)]);
}

/** What other tabs have not saved of it stays in their drafts. */
export async function deletePackage(file: string): Promise<void> {
  await saveNow();
  await call(packageRoutes.remove, { file });
  await (file === currentFile() ? abandonPackage() : loadWorkspace());
}
