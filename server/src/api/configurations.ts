import { configurationRoutes } from '@millrace/shared/api';
import { configurationsInForce, spelled } from '@millrace/shared/document';
import { Router } from 'express';
import { configure } from '../configurations/index.ts';
import { environmentFor, type Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

export function configurationRouter(workspace: Workspace): Router {
  const router = Router();

  handle(router, configurationRoutes.targets, async ({ file, document }) => {
    const { propertyPathsOf } = await import('@millrace/shared/dtsx');
    const { paths } = propertyPathsOf(document, environmentFor(workspace.scopeFor(file)));
    const offered = paths.filter(({ target }) => !('variable' in target) || target.property === 'value');
    return { paths: [...new Set(offered.map(spelled))] };
  });

  handle(router, configurationRoutes.check, async ({ file, document }, signal) => {
    const scope = workspace.scopeFor(file);
    const { applied, problems } = await configure({ document, environment: environmentFor(scope), scope }, { signal });
    const outcomes = configurationsInForce(document).map(({ name }) => ({
      name,
      applied: [...(applied.get(name) ?? [])],
      problems: problems.flatMap(({ configuration, severity, message }) =>
        configuration === name ? { severity, message } : [],
      ),
    }));
    return { outcomes };
  });

  return router;
}
