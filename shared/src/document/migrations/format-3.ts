import { objectAt, type Patch } from './format-2/kept-xml.ts';
import type { Change } from './stored.ts';

function listAt(owner: unknown, name: string): Patch[] {
  const list = Object(owner)[name];
  return Array.isArray(list) ? list.map(Object) : [];
}

/** What has no effect stops a run in format 3, unless its user has accepted that. */
const acceptInert: Change = (document) => {
  for (const owner of [document, ...Object.values(document.tasks ?? {})])
    for (const entry of listAt(owner, 'inert')) entry.accepted = true;
};

/** An import ran one task at a time, whatever its original said. It still does, and still exports as it came. */
const holdConcurrency: Change = (document) => {
  const kept = objectAt(document, 'foreign', 'xml');
  if (!kept) return;
  const limit = Number(kept['@DTS:MaxConcurrentExecutables']);
  if (limit === 1) return;
  const held = {
    of: [],
    path: ['maxConcurrentExecutables'],
    value: Number.isSafeInteger(limit) && limit > 1 ? limit : -1,
  };
  document.inert = [...listAt(document, 'inert'), { kind: 'concurrency', name: 'MaxConcurrentExecutables', held }];
};

const outdated =
  / has (ForceExecutionResult=|(FailPackageOnFailure|FailParentOnFailure|Disabled|an ExecValueVariable|RetainSameConnection), )/;

/** The import said that these have no effect. Validation says so instead, for as long as it is true. */
const dropOutdatedNotes: Change = (document) => {
  for (const owner of [document, ...Object.values(document.connections ?? {})]) {
    const foreign = objectAt(owner, 'foreign');
    if (foreign?.notes)
      foreign.notes = listAt(foreign, 'notes').filter(({ message }) => !outdated.test(String(message)));
  }
};

export const controlFlowChanges = [acceptInert, holdConcurrency, dropOutdatedNotes];
