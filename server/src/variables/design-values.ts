import { analyze, type Environment } from '@millrace/shared/analysis';
import type { PackageDocument } from '@millrace/shared/document';
import { withWorkbench } from '../formats/with-workbench.ts';
import { packageNameOf } from '../workspace/package-name.ts';
import type { Execution } from './system.ts';

/** What the `System::` variables are made from outside a run. */
export function designExecution(file: string): Execution {
  const startedAt = new Date();
  return { id: startedAt.toISOString(), packageName: packageNameOf(file), startedAt };
}

/** The environment, with an answer for each of the package's formulas. The engine is loaded only if there are any. */
export async function withDesignValues(
  document: PackageDocument,
  environment: Environment,
  file = '',
): Promise<Environment> {
  const pending = analyze(document, environment).formulas.filter(({ answer }) => !answer);
  if (pending.length === 0) return environment;
  const [{ Evaluator }, { answersTo }] = await Promise.all([import('./evaluator.ts'), import('./answers.ts')]);
  return withWorkbench(async (workbench) => {
    const surroundings = { execution: designExecution(file), workbench: async () => workbench };
    const answers = await answersTo(pending, new Evaluator(document, environment, surroundings));
    return { ...environment, values: new Map([...environment.values, ...answers]) };
  });
}
