import { basename } from 'node:path';
import { packageRoutes, workspaceRoutes } from '@millrace/shared/api';
import { automaticConcurrency, emptyWorkspace, newPackage } from '@millrace/shared/document';
import { Router } from 'express';
import { moveEffects } from '../authoring/move-effects.ts';
import {
  readWorkspaceFile,
  requireWorkspaceFile,
  workspaceFile,
  writeWorkspaceFile,
} from '../workspace/document-files.ts';
import type { Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

export function packageRouter(workspace: Workspace): Router {
  const router = Router();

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
  handle(router, packageRoutes.rename, ({ file, to }) => ({ version: workspace.renamePackage(file, to) }));
  handle(router, packageRoutes.renameEffects, async ({ file, to }) => ({
    effects: await moveEffects(workspace, file, to),
  }));
  handle(router, packageRoutes.followRename, ({ file, document, version }) => ({
    renamed: workspace.followRename(file, document, version),
  }));
  handle(router, packageRoutes.remove, ({ file }) => {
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
