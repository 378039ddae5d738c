import { type Formula, Formulas, isNeededAtOpening } from '@millrace/shared/analysis';
import type { OpenedPackage } from '../workspace/index.ts';

/** The package's own, and those of tasks and connections that the checks before the first task depend on. */
export function openingFormulas({ document, environment }: OpenedPackage): Formula[] {
  const formulas = new Formulas(document, environment);
  const others = [
    ...Object.keys(document.tasks).flatMap((task) => formulas.of({ task })),
    ...Object.keys({ ...document.connections, ...environment.workspace.connections }).flatMap((connection) =>
      formulas.of({ connection }),
    ),
  ];
  const all = [...formulas.of({ package: true }), ...others.filter(({ field }) => field && isNeededAtOpening(field))];
  return all.filter((formula) => formulas.isAnswerable(formula));
}
