import { generatorRoutes } from '@millrace/shared/api';
import { type Id, packageExtension } from '@millrace/shared/document';
import { Router } from 'express';
import { generate } from '../generator/generate.ts';
import type { Endpoint } from '../generator/job.ts';
import { UserError } from '../user-error.ts';
import { accessFor, environmentFor, type Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

export function generatorRouter(workspace: Workspace): Router {
  const router = Router();
  for (const route of [generatorRoutes.review, generatorRoutes.generate]) {
    handle(router, route, async ({ source, destination, folder, createTables, tables: entries }, signal) => {
      // Asking for a package in the folder holds the folder to the rules for a package's name and place.
      const scope = workspace.scopeFor([folder, `any${packageExtension}`].filter(Boolean).join('/'));
      const { workspace: shared } = environmentFor(scope);
      const endpointOf = (sharedId: Id): Endpoint => {
        const connection = Object.hasOwn(shared.connections, sharedId) && shared.connections[sharedId];
        if (!connection) throw new UserError(`The workspace has no connection ${sharedId}. Choose another.`);
        return { connection, sharedId, access: accessFor(scope) };
      };
      const ends = { source: endpointOf(source), destination: endpointOf(destination) };
      const job = { ...ends, entries, createTables, folder: workspace.resolve(folder), workspace: shared };
      const { tables } = await generate(job, { write: route === generatorRoutes.generate, keepStale: true, signal });
      return { tables };
    });
  }
  return router;
}
