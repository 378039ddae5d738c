import { isDeepStrictEqual } from 'node:util';
import type { Id, Json } from '@millrace/shared/document';
import { requireWorkspaceFile, workspaceFile, writeWorkspaceFile } from '../workspace/document-files.ts';
import { WouldOverwrite } from './failure.ts';
import type { Shared } from './read-project.ts';

interface Item {
  readonly name: string;
  readonly foreign?: Json;
}

const asSaved = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));

/** One that came from this very file stays as it is, since the user may have mended it. */
function merged<Each extends Item>(
  existing: Record<Id, Each>,
  arriving: Record<Id, Each>,
  onConflict: (name: string) => void,
): Record<Id, Each> {
  const all = { ...existing };
  for (const [id, item] of Object.entries(arriving)) {
    const [twinId = id, twin] = Object.entries(existing).find(([, { name }]) => name === item.name) ?? [];
    if (twin && isDeepStrictEqual(asSaved(twin.foreign ?? twin), asSaved(item.foreign ?? item))) continue;
    if (twin) onConflict(item.name);
    all[twinId] = item;
  }
  return all;
}

/** Adds a project's connections and parameters to the workspace at `root`: all of them, or none. */
export function share(root: string, shared: Pick<Shared, 'connections' | 'parameters'>, overwrite: boolean): void {
  const { document, version } = requireWorkspaceFile(root);
  const conflictOf =
    (what: string) =>
    (name: string): void => {
      if (!overwrite)
        throw new WouldOverwrite(`${workspaceFile} already has another ${what} named ${name} than this project's.`);
    };
  const connections = merged(document.connections, shared.connections, conflictOf('connection'));
  const parameters = merged(document.parameters, shared.parameters, conflictOf('parameter'));
  const changed = { ...document, connections, parameters };
  if (!isDeepStrictEqual(changed, document)) writeWorkspaceFile(root, changed, version);
}
