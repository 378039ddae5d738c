import { basename } from 'node:path';
import { packageRoutes, workspaceRoutes } from '@millrace/shared/api';
import { automaticConcurrency, emptyWorkspace, newPackage } from '@millrace/shared/document';
import { Router } from 'express';
import { moveEffects } from '../authoring/move-effects.ts';
import type { Runner } from '../jobs/runner.ts';
import { UserError } from '../user-error.ts';
import {
  readWorkspaceFile,
  requireWorkspaceFile,
  workspaceFile,
  writeWorkspaceFile,
} from '../workspace/document-files.ts';
import type { Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

export function packageRouter(workspace: Workspace, runner: Runner): Router {
  const router = Router();

  /** Runs go by the file's name. Without it, one could no longer be cancelled, nor keep a second from starting. */
  async function requireIdle(file: string, verb: string): Promise<void> {
    if ((await runner.list(file)).some(({ status }) => status === 'running'))
      throw new UserError(`${file} is running. Wait for that run, or cancel it, before you ${verb} the package.`);
  }

  async function effectOnRuns(file: string): Promise<string[]> {
    const [latest] = await runner.list(file);
    const isResumable = latest?.status === 'failed' || latest?.status === 'cancelled';
    return isResumable ? ['Its runs stay under the old name, so the last one could not be resumed.'] : [];
  }

  handle(router, packageRoutes.list, () => ({ packages: workspace.listPackages().map((file) => ({ file })) }));
  handle(router, packageRoutes.open, ({ file }) => workspace.openPackage(file));
  handle(
    router,
    packageRoutes.create,
    ({ file, document = { ...newPackage(), maxConcurrentExecutables: automaticConcurrency } }) => ({
      version: workspace.createPackage(file, document),
    }),
  );
  handle(router, packageRoutes.save, ({ file, document, version }) => ({
    version: workspace.savePackage(file, document, version),
  }));
  handle(router, packageRoutes.rename, async ({ file, to }) => {
    await requireIdle(file, 'rename');
    return { version: workspace.renamePackage(file, to) };
  });
  handle(router, packageRoutes.renameEffects, async ({ file, to }) => ({
    effects: [...(await moveEffects(workspace, file, to)), ...(file === to ? [] : await effectOnRuns(file))],
  }));
  handle(router, packageRoutes.followRename, ({ file, document, version }) => ({
    renamed: workspace.followRename(file, document, version),
  }));
  handle(router, packageRoutes.remove, async ({ file }) => {
    await requireIdle(file, 'delete');
    workspace.removePackage(file);
    return {};
  });

  handle(router, workspaceRoutes.open, () => {
    const read = readWorkspaceFile(workspace.root);
    const known = { id: workspace.id, name: basename(workspace.root) };
    if ('document' in read) return { ...known, ...read };
    return {
      ...known,
      version: read.version,
      document: emptyWorkspace,
      fault: `${workspaceFile}: ${read.fault.message}`,
    };
  });
  handle(router, workspaceRoutes.save, ({ document, version }) => {
    requireWorkspaceFile(workspace.root);
    return { version: writeWorkspaceFile(workspace.root, document, version) };
  });

  return router;
}
