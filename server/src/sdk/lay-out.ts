import { dataFlowIds, type Task } from '@millrace/shared/document';
import type { Transaction } from '@millrace/shared/editing';
import { allShapesOf, arrangeFlow, freePosition } from '@millrace/shared/layout';

/** Gives a position to everything that has none, and moves nothing else. */
export function layOut(edit: Transaction): void {
  for (const { id, offset } of allShapesOf(edit.document)) if (!edit.document.layout[id]) edit.place(id, offset);
  for (const flowId of dataFlowIds(edit.document)) {
    const flow = edit.document.tasks[flowId] as Task;
    const isNew = Object.keys(flow.components).every((id) => !edit.document.layout[id]);
    for (const [id, position] of arrangeFlow(flow)) {
      if (edit.document.layout[id]) continue;
      const placed = Object.entries(flow.components).filter(([other]) => edit.document.layout[other]);
      const taken = { ...flow, components: Object.fromEntries(placed) };
      edit.place(id, isNew ? position : freePosition(edit.document, taken, position));
    }
  }
}
