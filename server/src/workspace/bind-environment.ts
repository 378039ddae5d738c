import { join } from 'node:path';
import { createEnvironment, Formulas } from '@millrace/shared/analysis';
import { emptyWorkspace, newPackage, type PackageDocument } from '@millrace/shared/document';
import { isPlaceholder } from '@millrace/shared/dtsx/reread';
import { packageFilesIn, readPackageFile, readSavedPackage, readWorkspaceFile } from './document-files.ts';
import type { Scope } from './scope.ts';
import { secretsFromEnvironment } from './secrets.ts';
import { sensitiveUseOf } from './sensitive-uses.ts';

export type BoundEnvironment = Pick<Scope, 'secrets' | 'sensitiveUses'>;

/** One unreadable file must not keep the server from starting. Whoever opens it is told the cause. */
const readablePackages = (root: string): PackageDocument[] =>
  packageFilesIn(root).flatMap((file) => {
    try {
      const saved = readSavedPackage(join(root, file));
      // Reading each old import again would slow the start, and only a placeholder can become a new connection.
      const mayGain = 'document' in saved && Object.values(saved.document.connections).some(isPlaceholder);
      const read = mayGain ? readPackageFile(join(root, file), root) : saved;
      return 'document' in read ? read.document : [];
    } catch {
      return [];
    }
  });

/** Ties the environment's secrets to the connections as they are saved now, so that no later edit can divert them. */
export function bindEnvironment(root: string): BoundEnvironment {
  const read = readWorkspaceFile(root);
  const workspace = 'document' in read ? read.document : emptyWorkspace;
  const environment = createEnvironment({ workspace });
  // The new package stands for those that are made later, and use the shared connections.
  const packages = [newPackage(), ...readablePackages(root)];
  const uses = packages.flatMap((document) => {
    const formulas = new Formulas(document, environment);
    const ids = Object.keys({ ...workspace.connections, ...document.connections });
    return ids.flatMap((id) => sensitiveUseOf(formulas, id) ?? []);
  });
  const connections = [workspace, ...packages].flatMap((owner) => Object.values(owner.connections));
  return { secrets: secretsFromEnvironment(connections), sensitiveUses: [...new Set(uses)] };
}
