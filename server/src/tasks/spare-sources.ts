import type { Analysis } from '@millrace/shared/analysis';
import type { FlowPlan } from '@millrace/shared/plan';
import type { Access } from '../access.ts';
import { FlowError } from '../engine/flow.ts';
import { expandPattern } from '../formats/index.ts';

/**
 * Refuses a flow that would write over the file of one of its sources. The designer compares paths as they are
 * typed; this compares the files themselves, whatever link, pattern or override leads to them.
 */
export async function spareSources({ relations }: FlowPlan, { components }: Analysis, access: Access): Promise<void> {
  const readerOf = new Map<string, string>();
  for (const relation of relations.toSorted((a, b) => Number(b.op === 'read') - Number(a.op === 'read'))) {
    if ((relation.op !== 'read' && relation.op !== 'write') || relation.subject.kind !== 'file') continue;
    const { component, connection } = relation;
    // A path that leads to no file has none to lose, and its own stage says what is wrong with it.
    for (const path of await expandPattern(connection, access).catch(() => [])) {
      const reader = readerOf.get(path);
      if (relation.op === 'write' && reader !== undefined) {
        const reason = `It would write to ${path}, which ${reader} reads. Give it another file.`;
        throw new FlowError({ component, reason });
      }
      if (components.get(component.id)?.view.surroundings.definition.role === 'source')
        readerOf.set(path, component.name);
    }
  }
}
