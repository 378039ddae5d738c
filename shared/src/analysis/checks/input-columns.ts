import type { InputColumn } from '../../document/index.ts';
import { expressionUsing } from '../../editing/references.ts';
import { rebindEverywhere } from '../../repair/fixes.ts';
import { pairByNearName } from '../../repair/near-names.ts';
import type { Column } from '../columns.ts';
import type { ComponentView } from '../component-view.ts';
import type { Fix, Report } from '../diagnostic.ts';

function fixesFor({ id, component }: ComponentView, port: string, lost: InputColumn, heir: Column | undefined): Fix[] {
  const { lineageId } = lost;
  const fixes: Fix[] = [];
  if (heir) {
    const title = `Use ${heir.name} from ${heir.componentName}`;
    fixes.push({ title, apply: rebindEverywhere(id, lineageId, heir.id) });
  }
  if (expressionUsing(component, lineageId) === undefined) {
    const title = `Stop using ${lost.name}`;
    fixes.push({ title, apply: (edit) => edit.component(id).input(port).setUsageType(lineageId, 'ignored') });
  }
  return fixes;
}

/** Every selected column must still arrive. */
export function checkInputColumns(view: ComponentView, report: Report): void {
  for (const { name: port, columns: selected } of view.component.inputs) {
    const arriving = view.getVirtualInput(port);
    if (!arriving.isComplete) continue;
    const lost = selected.filter(({ lineageId }) => !arriving.byId.has(lineageId));
    if (lost.length === 0) continue;
    const heirs = pairByNearName(lost, arriving.columns);
    for (const column of lost) {
      report.error('column-lost', `${column.name} no longer arrives from upstream.`, {
        at: { side: 'input', port, column: column.lineageId },
        status: 'VS_NEEDSNEWMETADATA',
        cause: `lost ${column.lineageId}`,
        fixes: fixesFor(view, port, column, heirs.get(column)),
      });
    }
  }
}
