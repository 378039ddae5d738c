import { type BrokenPath, graphOf, type PackageDocument, type Task } from '../../document/index.ts';
import { type Diagnostic, Report } from '../diagnostic.ts';
import { checkHandlers } from './handlers.ts';
import { checkSettings } from './settings.ts';

const pathFaults: Record<BrokenPath['fault'], { code: string; cause: string }> = {
  dangling: { code: 'path-dangling', cause: 'ends at a component or port that does not exist' },
  portTaken: { code: 'path-duplicate', cause: 'uses a port that another path has' },
  cycle: { code: 'path-cycle', cause: 'closes a cycle' },
};

function checkPaths(taskId: string, flow: Task, report: Report): void {
  for (const { edge, fault } of graphOf(flow).brokenPaths) {
    const [from, to] = [edge.from, edge.to].map(({ component }) => flow.components[component]?.name ?? component);
    report.error(pathFaults[fault].code, `The path from ${from} to ${to} ${pathFaults[fault].cause}.`, {
      at: { task: taskId, path: edge.id },
      status: 'VS_ISCORRUPT',
      fixes: [{ title: 'Remove the path', apply: (edit) => edit.detachPath(edge.id) }],
    });
  }
}

/** The problems that belong to no component. */
export function checkPackage(document: PackageDocument): Diagnostic[] {
  const report = new Report({});
  const componentIds = new Set<string>();
  for (const [id, task] of Object.entries(document.tasks)) {
    checkPaths(id, task, report);
    for (const componentId of Object.keys(task.components)) {
      if (componentIds.has(componentId)) {
        const message = `Two data flows have a component with the id ${componentId}. Mend the file.`;
        report.error('duplicate-id', message, { at: { task: id }, status: 'VS_ISCORRUPT' });
      }
      componentIds.add(componentId);
    }
  }
  checkHandlers(document, report);
  checkSettings(document, report);
  return report.diagnostics;
}
