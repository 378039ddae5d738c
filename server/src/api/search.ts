import { setImmediate } from 'node:timers/promises';
import { analyze } from '@millrace/shared/analysis';
import { searchRoutes } from '@millrace/shared/api';
import { findUsages, type Usage } from '@millrace/shared/lineage';
import { Router } from 'express';
import { UserError } from '../user-error.ts';
import { environmentFor, type Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

export function searchRouter(workspace: Workspace): Router {
  const router = Router();
  handle(router, searchRoutes.usages, async ({ text }, signal) => {
    const environment = environmentFor(workspace.scopeFor());

    function usagesIn(file: string): Usage[] | undefined {
      try {
        const read = workspace.openPackage(file);
        if ('fault' in read) return undefined;
        return findUsages(read.document, analyze(read.document, { ...environment, memo: new Map() }), text);
      } catch (error) {
        if (error instanceof UserError) return undefined;
        throw error;
      }
    }

    const packages: { file: string; usages: Usage[] }[] = [];
    const unreadable: string[] = [];
    for (const file of workspace.listPackages()) {
      // A large workspace must not hold up a save, and the user may have typed on.
      await setImmediate();
      if (signal.aborted) break;
      const usages = usagesIn(file);
      if (!usages) unreadable.push(file);
      else if (usages.length > 0) packages.push({ file, usages });
    }
    return { packages, unreadable };
  });
  return router;
}
