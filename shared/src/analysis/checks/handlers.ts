import { childrenOf, eventOf, type Id, isHandler, type PackageDocument, sortedEntries } from '../../document/index.ts';
import type { Fix, Report } from '../diagnostic.ts';

const joinHandlers = (second: Id, first: Id): Fix => ({
  title: 'Make one handler of the two',
  apply(edit) {
    const { notes, variables } = edit.document;
    edit.setTaskParent(childrenOf(edit.document, second), first);
    for (const [id, note] of Object.entries(notes))
      if (note.parent === second) edit.putNote({ ...note, parent: first }, id);
    for (const [id, variable] of Object.entries(variables))
      if (variable.scope === second) edit.putVariable({ ...variable, scope: first }, id);
    edit.removeTask(second);
  },
});

/** A merge can leave one owner with two handlers for one event. */
export function checkHandlers(document: PackageDocument, report: Report): void {
  const firsts = new Map<string, Id>();
  for (const [id, handler] of sortedEntries(document.tasks).filter(([, task]) => isHandler(task))) {
    const key = JSON.stringify([handler.parent, eventOf(handler)]);
    const first = firsts.get(key);
    if (first === undefined) {
      firsts.set(key, id);
      continue;
    }
    const owner = document.tasks[handler.parent ?? '']?.name ?? 'The package';
    report.error('handler-duplicate', `${owner} has two handlers for ${eventOf(handler)}. Keep one.`, {
      at: { task: id },
      status: 'VS_ISCORRUPT',
      fixes: [joinHandlers(id, first), { title: 'Delete this one', apply: (edit) => edit.removeTask(id) }],
    });
  }
}
