import { type Analysis, analyze, type Environment } from '@millrace/shared/analysis';
import type { PackageDocument } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import { withDescriber } from './describer.ts';

/** Connected validation: the same analysis as offline, given the answers to the components' questions. */
export function validatePackage(
  document: PackageDocument,
  environment: Environment,
  access: Access,
  signal?: AbortSignal,
): Promise<Analysis> {
  return withDescriber(access, async (describer) => {
    const answers = new Map(environment.answers);
    for (const { component, question, questionKey } of analyze(document, environment).components.values()) {
      if (!question || !questionKey || answers.has(questionKey) || component.validateExternalMetadata === false)
        continue;
      answers.set(questionKey, await describer.answer(question, signal));
    }
    return analyze(document, { ...environment, answers });
  });
}
