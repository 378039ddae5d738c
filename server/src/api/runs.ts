import { previewRoutes, runRoutes } from '@millrace/shared/api';
import type { PackageDocument } from '@millrace/shared/document';
import { Router } from 'express';
import { withDesignValues } from '../runs/design-values.ts';
import type { OpenPackage } from '../runs/jobs.ts';
import { Runner } from '../runs/runner.ts';
import { environmentFor, type Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

/** Runs and previews, which share their child processes. */
export function runRouter(workspace: Workspace): { router: Router; close(): Promise<void> } {
  const router = Router();
  const runner = new Runner(workspace.root);
  const open = (file: string, document: PackageDocument): OpenPackage => {
    const scope = workspace.scopeFor(file);
    return { document, scope, workspace: environmentFor(scope).workspace };
  };

  handle(router, runRoutes.start, async ({ file, document }) => runner.start(file, open(file, document)));
  handle(router, runRoutes.get, ({ id }) => runner.get(id));
  handle(router, runRoutes.list, async ({ file }) => ({ runs: await runner.list(file) }));
  handle(router, runRoutes.cancel, async ({ id }) => {
    await runner.cancel(id);
    return {};
  });
  handle(router, runRoutes.evaluate, async ({ file, document }) => {
    const { values } = await withDesignValues(document, environmentFor(workspace.scopeFor(file)), file);
    return { values: Object.fromEntries(values) };
  });
  handle(router, previewRoutes.preview, async (request, signal) =>
    runner.preview({ ...request, ...open(request.file, request.document), kind: 'preview' }, signal),
  );
  return { router, close: () => runner.close() };
}
