import type { PackageDocument } from '../../document/index.ts';
import { retryFault } from '../../editing/settings.ts';
import type { Fix, Report } from '../diagnostic.ts';

const windowsPath = /^(?:[A-Z]:[\\/]|\\\\)/i;

function checkCheckpoints({ checkpoints, propertyExpressions }: PackageDocument, report: Report): void {
  const isUsed = checkpoints && (checkpoints.usage !== 'never' || checkpoints.save);
  if (!isUsed || propertyExpressions?.checkpointFile) return;
  const at = { property: 'checkpointFile' };
  const turnOff: Fix = { title: 'Use no checkpoints', apply: (edit) => edit.updatePackage({ checkpoints: undefined }) };
  if (checkpoints.file.trim() === '') {
    const message = 'The package uses checkpoints, and names no checkpoint file. Name one.';
    report.error('checkpoint-file-missing', message, { at, fixes: [turnOff] });
  } else if (windowsPath.test(checkpoints.file)) {
    const file = checkpoints.file.split(/[\\/]/).at(-1) ?? '';
    const moveHere: Fix = {
      title: 'Keep it beside the package',
      apply: (edit) => edit.updatePackage({ checkpoints: { ...checkpoints, file } }),
    };
    const message = `The checkpoint file ${checkpoints.file} is a Windows path, which stops a run on any other system. Give one relative to the package.`;
    report.warning('checkpoint-windows-path', message, { at, fixes: [moveHere, turnOff] });
  }
}

/** The settings that a package and its tasks have whatever their kind. */
export function checkSettings(document: PackageDocument, report: Report): void {
  checkCheckpoints(document, report);
  for (const [id, task] of Object.entries(document.tasks)) {
    const fault = task.retry && retryFault(task);
    if (!fault) continue;
    report.error('retry-on-container', fault, {
      at: { task: id },
      fixes: [{ title: 'Remove the retry', apply: (edit) => edit.updateTask(id, { retry: undefined }) }],
    });
  }
}
