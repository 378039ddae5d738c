import { type Analysis, analyze, type ComponentAnalysis, type Environment } from '@millrace/shared/analysis';
import type { PackageDocument } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import { withDesignValues } from '../runs/design-values.ts';
import { withDescriber } from './describer.ts';

/** The environment, with answers to those of the components' questions that it lacked. */
export function answerQuestions(
  environment: Environment,
  components: Iterable<ComponentAnalysis>,
  access: Access,
  signal?: AbortSignal,
): Promise<Environment> {
  return withDescriber(access, async (describer) => {
    const answers = new Map(environment.answers);
    for (const { component, question, questionKey } of components) {
      if (!question || !questionKey || answers.has(questionKey) || component.validateExternalMetadata === false)
        continue;
      answers.set(questionKey, await describer.answer(question, signal));
    }
    return { ...environment, answers };
  });
}

export const enabledComponents = ({ components, tasks }: Analysis): ComponentAnalysis[] =>
  [...components.values()].filter(({ view }) => !tasks.get(view.surroundings.flowId)?.isDisabled);

/** Connected validation: the same analysis as offline, given the answers to the components' questions. */
export async function validatePackage(
  document: PackageDocument,
  environment: Environment,
  access: Access,
  signal?: AbortSignal,
): Promise<Analysis> {
  const valued = await withDesignValues(document, environment);
  return analyze(document, await answerQuestions(valued, enabledComponents(analyze(document, valued)), access, signal));
}
