import type { PackageDocument, WorkspaceDocument } from '../../document/index.ts';
import { foreignOf, keepsXml, remember } from '../carry/foreign.ts';
import { importerVersion } from '../import.ts';
import { rereadConnection } from '../project.ts';
import { orFault } from '../report.ts';
import { withoutUndefined } from '../settings.ts';
import { graft } from './graft.ts';
import { isPlaceholder, realConnection } from './placeholders.ts';
import { secondReading } from './second-reading.ts';

export { isPlaceholder };

/*
 * An import keeps, as XML, whatever Millrace did not understand at the time. When a later Millrace opens the package,
 * it writes the package out, reads that with its own importer, and takes over what it now understands. A migration
 * cannot do this, since it is frozen and the importer is not.
 */

/** Whether today's importer has yet to see what it keeps. One that was never imported can have pasted placeholders. */
export const isOutOfDate = (document: PackageDocument): boolean =>
  !keepsXml(document)
    ? Object.values(document.tasks).some(({ components }) => Object.values(components).some(isPlaceholder))
    : foreignOf(document).importer !== importerVersion();

/** The package with its placeholders made real, and with all else that is new to the model switched off. */
export function rereadPackage(saved: PackageDocument, workspace: WorkspaceDocument): PackageDocument {
  if (!isOutOfDate(saved)) return saved;
  const reading = orFault(() => secondReading(saved, workspace));
  // Kept XML that is damaged stays as it is. An export reports it.
  if ('fault' in reading) return saved;
  const document = withoutUndefined(saved);
  graft(document, reading, workspace);
  if (keepsXml(document)) remember(document, { importer: importerVersion() });
  return withoutUndefined(document);
}

/** The workspace with the placeholders among its connections made real. */
export function rereadWorkspace(saved: WorkspaceDocument): WorkspaceDocument {
  const connections = Object.entries(saved.connections).map(([id, connection]) => [
    id,
    (isPlaceholder(connection) && realConnection(connection, rereadConnection(id, connection))) || connection,
  ]);
  return { ...saved, connections: Object.fromEntries(connections) };
}
