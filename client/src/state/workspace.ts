import { packageRoutes, workspaceRoutes } from '@millrace/shared/api';
import type { WorkspaceDocument } from '@millrace/shared/document';
import { create } from 'zustand';
import { call, toastError } from './api.ts';
import { awaitColumns, hasNoColumns } from './discovery.ts';
import { updateModel, useDesigner } from './store.ts';

interface WorkspaceState {
  readonly name: string;
  readonly packages: readonly string[];
  /** Why `millrace.json` cannot be read. */
  readonly fault?: string;
}

export const useWorkspace = create<WorkspaceState>(() => ({ name: '', packages: [] }));

function setDocument(workspace: WorkspaceDocument): void {
  const { environment } = useDesigner.getState();
  const isSame = JSON.stringify(workspace) === JSON.stringify(environment.workspace);
  if (!isSame) updateModel({ environment: { ...environment, workspace } });
}

export async function loadWorkspace(): Promise<void> {
  const [{ name, document, fault }, { packages }] = await Promise.all([
    call(workspaceRoutes.open, {}),
    call(packageRoutes.list, {}),
  ]);
  useWorkspace.setState({ name, fault, packages: packages.map(({ file }) => file) });
  setDocument(document);
}

/** Changes `millrace.json` as it now is on disk. This is no undo step. A failure is shown, and gives false. */
export async function saveWorkspace(change: (workspace: WorkspaceDocument) => WorkspaceDocument): Promise<boolean> {
  try {
    const current = await call(workspaceRoutes.open, {});
    const document = change(current.document);
    await call(workspaceRoutes.save, { version: current.version, document });
    setDocument(document);
    awaitColumns(hasNoColumns);
    return true;
  } catch (error) {
    toastError(error);
    return false;
  }
}
