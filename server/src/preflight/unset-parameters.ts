import { type Environment, Formulas, readersOf } from '@millrace/shared/analysis';
import type { RunQuestions } from '@millrace/shared/api';
import { lacksValue, type PackageDocument } from '@millrace/shared/document';
import { executePackage } from '@millrace/shared/tasks';
import { withSensitiveValues } from '../variables/settings.ts';

/** The required parameters for which a run would be refused, since neither a file nor the environment gives a value. */
export function unsetParameters(stored: PackageDocument, environment: Environment): RunQuestions['parameters'] {
  const { document, workspace } = withSensitiveValues({ document: stored, workspace: environment.workspace });
  const formulas = new Formulas(stored, environment);
  const callsOthers = Object.values(document.tasks).some(({ kind }) => kind === executePackage.kind);
  const own = Object.values(document.parameters)
    .filter(lacksValue)
    .map((parameter) => ({ ...parameter, name: `$Package::${parameter.name}`, isOptional: false }));
  const shared = Object.values(workspace.parameters)
    .filter(lacksValue)
    .map((parameter) => ({ ...parameter, name: `$Project::${parameter.name}` }))
    .map((parameter) => ({ ...parameter, isOptional: readersOf(formulas, parameter).length === 0 }));
  return [...own, ...shared.filter(({ isOptional }) => callsOthers || !isOptional)];
}
