import { prerequisiteRoutes, previewRoutes, runRoutes } from '@millrace/shared/api';
import type { PackageDocument } from '@millrace/shared/document';
import { listOf } from '@millrace/shared/wording';
import { Router } from 'express';
import type { Runner } from '../jobs/runner.ts';
import { namedHosts } from '../preflight/named-hosts.ts';
import { verdictsOn } from '../preflight/preflight.ts';
import { unsetParameters } from '../preflight/unset-parameters.ts';
import type { OpenPackage } from '../runs/run-package.ts';
import { StatusError } from '../user-error.ts';
import { withDesignValues } from '../variables/design-values.ts';
import { forgetRefusals, unapproved } from '../workspace/hosts.ts';
import { environmentFor, type Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

/** Runs and previews, which share their child processes. */
export function runRouter(workspace: Workspace, runner: Runner): Router {
  const router = Router();
  const open = (file: string, document: PackageDocument): OpenPackage => {
    const scope = workspace.scopeFor(file);
    return { document, scope, workspace: environmentFor(scope).workspace };
  };

  handle(router, runRoutes.questions, async ({ file, document, resumes }, signal) => ({
    parameters: unsetParameters(document, environmentFor(workspace.scopeFor(file))),
    doubts: resumes === undefined ? [] : await runner.doubtsAbout(file, resumes, signal),
  }));
  handle(router, runRoutes.start, async ({ file, document, settings, resumes, rulings = {} }) => {
    const { scope, ...opened } = open(file, document);
    const waiting = unapproved(scope.root, await namedHosts(scope, document)).map(({ address }) => address);
    if (waiting.length > 0)
      throw new StatusError(
        403,
        `Nothing was run, as you have not approved ${listOf(waiting)}. Choose Allow above the canvas.`,
      );
    if (resumes !== undefined) await runner.requireLatest(file, resumes);
    forgetRefusals(scope.root, file);
    const resume = resumes === undefined ? undefined : rulings;
    return runner.start(file, { ...opened, settings, resume, scope: { ...scope, runOf: file } });
  });
  handle(router, runRoutes.get, ({ id }) => runner.get(id));
  handle(router, runRoutes.list, async ({ file }) => ({ runs: await runner.list(file) }));
  handle(router, runRoutes.ids, async ({ file }) => ({ ids: await runner.idsOf(file) }));
  handle(router, runRoutes.timeline, async ({ id, focus }) => ({ span: await runner.logs.timeline(id, focus) }));
  handle(router, runRoutes.log, async ({ id, stretch }) => ({ page: await runner.logs.page(id, stretch) }));
  handle(router, runRoutes.cancel, async ({ id }) => {
    await runner.cancel(id);
    return {};
  });
  handle(router, runRoutes.evaluate, async ({ file, document }) => {
    const { values } = await withDesignValues(document, environmentFor(workspace.scopeFor(file)), file);
    return { values: Object.fromEntries(values) };
  });
  handle(router, prerequisiteRoutes.check, async ({ file, document, keys }, signal) => {
    const scope = workspace.scopeFor(file);
    const verdicts = await verdictsOn({ document, scope, environment: environmentFor(scope) }, keys, signal);
    return { verdicts: Object.fromEntries(verdicts) };
  });
  handle(router, previewRoutes.preview, async (request, signal) =>
    runner.preview({ ...request, ...open(request.file, request.document), kind: 'preview' }, signal),
  );
  return router;
}
