import { importRoutes } from '@millrace/shared/api';
import { Router } from 'express';
import type { Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

const ssis = (): Promise<typeof import('../ssis/index.ts')> => import('../ssis/index.ts');

export function importRouter(workspace: Workspace): Router {
  const router = Router();
  handle(router, importRoutes.import, async (request) => ({
    packages: await (await ssis()).importUploads(workspace, request),
  }));
  handle(router, importRoutes.report, async ({ file }) => ({ items: (await ssis()).reportOn(workspace, file) }));
  handle(router, importRoutes.export, async ({ file, document }) =>
    (await ssis()).exportForDownload(workspace, file, document),
  );
  return router;
}
