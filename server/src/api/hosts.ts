import { type Contact, hostRoutes } from '@millrace/shared/api';
import type { Connection } from '@millrace/shared/document';
import { Router } from 'express';
import { namedHosts } from '../preflight/named-hosts.ts';
import { approve, contactsOf, newContacts, refusedToRun, unapproved } from '../workspace/hosts.ts';
import type { Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

export function hostRouter(workspace: Workspace): Router {
  const router = Router();
  const { root } = workspace;

  handle(router, hostRoutes.unapproved, async ({ file, document }) => {
    const named = await namedHosts(workspace.scopeFor(file), document);
    return { contacts: unapproved(root, [...named, ...refusedToRun(root, file)]) };
  });

  handle(router, hostRoutes.approve, ({ contacts }) => {
    approve(root, contacts);
    return {};
  });

  handle(router, hostRoutes.approveTyped, ({ connection, earlier }) => {
    const contactsIn = (each: Connection | undefined): Contact[] =>
      each ? contactsOf(workspace.scopeFor(), each) : [];
    approve(root, newContacts(contactsIn(connection), contactsIn(earlier)));
    return {};
  });

  return router;
}
