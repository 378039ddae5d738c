import { statSync } from 'node:fs';
import { join } from 'node:path';
import { analyze, type Diagnostic, type ValidationStatus } from '@millrace/shared/analysis';
import { withDesignValues } from '../runs/design-values.ts';
import { UserError } from '../user-error.ts';
import { packageFilesIn } from '../workspace/document-files.ts';
import { accessFor, DamagedPackageError, openPackage } from '../workspace/index.ts';
import { validatePackage } from './validate-package.ts';

export interface Finding extends Pick<Diagnostic, 'severity' | 'code' | 'message'> {
  readonly task?: string;
  readonly component?: string;
  readonly status?: ValidationStatus;
}

/** The files named, and the packages within the folders named. */
export function packageFilesAt(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
    const files = packageFilesIn(path).map((file) => join(path, file));
    if (files.length === 0) throw new UserError(`There are no packages in ${path}.`);
    return files;
  });
}

/** A file that cannot be opened has that as its one finding, so that the others are still validated. */
export async function validateFile(file: string, { offline = false } = {}): Promise<Finding[]> {
  try {
    const { document, scope, ...opened } = await openPackage(file);
    const environment = await withDesignValues(document, opened.environment, file);
    const analysis = offline
      ? analyze(document, environment)
      : await validatePackage(document, environment, accessFor(scope));
    return analysis.diagnostics.map(({ severity, code, message, status, place }) => {
      const component = analysis.components.get(place.component ?? '')?.component.name;
      return { severity, code, message, task: analysis.tasks.get(place.task ?? '')?.task.name, component, status };
    });
  } catch (error) {
    if (error instanceof DamagedPackageError) return [{ severity: 'error', ...error.fault }];
    if (error instanceof UserError) return [{ severity: 'error', code: 'unreadable', message: error.message }];
    throw error;
  }
}
