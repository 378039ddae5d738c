import { copy, paste } from '@millrace/shared/clipboard';
import {
  childrenOf,
  eventOf,
  freeName,
  handlersOf,
  type Id,
  isHandler,
  type PackageDocument,
  type Task,
} from '@millrace/shared/document';
import { refuse, settingsOf, type Transaction } from '@millrace/shared/editing';
import { isPlaceholder } from './wording.ts';

interface Duplication {
  readonly transaction: Transaction;
  readonly file: string;
  /** As it was before the first copy. */
  readonly document: PackageDocument;
  /** Each copied task's copy. */
  readonly copies: Map<Id, Id>;
}

function copyContents({ transaction, file, document }: Duplication, id: Id, copyId: Id): void {
  const components = Object.keys(document.tasks[id]?.components ?? {});
  for (const { foreign: _, ...variable } of Object.values(document.variables)) {
    if (variable.scope === id) transaction.putVariable({ ...variable, scope: copyId });
  }
  const notes = Object.entries(document.notes).filter(([, { parent }]) => parent === id);
  if (components.length > 0) {
    const origin = { file, document, workspace: transaction.environment.workspace, flowId: id };
    const clipping = copy(origin, [...components, ...notes.map(([noteId]) => noteId)]);
    paste(transaction, clipping, { file, flowId: copyId, position: { x: 0, y: 0 } });
    return;
  }
  for (const [noteId, { text }] of notes) {
    transaction.place(transaction.putNote({ text, parent: copyId }), document.layout[noteId] ?? { x: 0, y: 0 });
  }
}

function copyTask(duplication: Duplication, id: Id, parent: Id | undefined): Id {
  const { transaction, document, copies } = duplication;
  const task = document.tasks[id] as Task;
  const unmodelled = isPlaceholder(task) ? 'is a placeholder' : task.inert?.[0] && `has ${task.inert[0].name}`;
  if (unmodelled) refuse(`${task.name} cannot be duplicated: it ${unmodelled}, which Millrace keeps but cannot copy.`);
  const taken = childrenOf(transaction.document, parent).map((each) => transaction.document.tasks[each]?.name ?? '');
  const copyId = isHandler(task)
    ? transaction.addEventHandler(parent, eventOf(task))
    : transaction.addTask(task.kind, { name: freeName(task.name, taken), parent, position: document.layout[id] });
  copies.set(id, copyId);
  transaction.updateTask(copyId, settingsOf(task));
  transaction.setTaskConnection(copyId, task.connection);
  for (const [property, value] of Object.entries(task.properties ?? {}))
    transaction.setTaskProperty(copyId, property, value);
  for (const [property, text] of Object.entries(task.propertyExpressions ?? {}))
    transaction.setPropertyExpression({ task: copyId }, property, text);
  copyContents(duplication, id, copyId);
  for (const child of [...childrenOf(document, id), ...handlersOf(document, id)]) copyTask(duplication, child, copyId);
  return copyId;
}

/** Copies tasks where they stand, with their event handlers, all that lies within them, and the constraints among them. Returns the copies. */
export function duplicateTasks(transaction: Transaction, file: string, ids: readonly Id[]): Id[] {
  const { document } = transaction;
  const copies = new Map<Id, Id>();
  const made = ids.map((id) => copyTask({ transaction, file, document, copies }, id, document.tasks[id]?.parent));
  for (const { foreign: _, ...constraint } of Object.values(document.constraints)) {
    const [from, to] = [copies.get(constraint.from), copies.get(constraint.to)];
    if (from && to) transaction.putConstraint({ ...constraint, from, to });
  }
  return made;
}
