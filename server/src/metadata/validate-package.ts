import { type Analysis, analyze, type ComponentAnalysis, type Environment } from '@millrace/shared/analysis';
import type { PackageDocument } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import type { Inspect } from '../connectors/lending.ts';
import { longestWait, withDescriber } from './describer.ts';

/**
 * The environment, with answers to those of the components' questions that it lacked. `usualTimeout` stands in for a
 * command timeout of 0.
 */
export function answerQuestions(
  environment: Environment,
  components: Iterable<ComponentAnalysis>,
  access: Access,
  signal?: AbortSignal,
  usualTimeout = 0,
  inspect?: Inspect,
): Promise<Environment> {
  return withDescriber(
    access,
    async (describer) => {
      const answers = new Map(environment.answers);
      for (const { component, question, questionKey, target, view } of components) {
        if (target && !answers.has(target.key))
          answers.set(target.key, await describer.answer(target.question, signal));
        if (!question || !questionKey || answers.has(questionKey) || component.validateExternalMetadata === false)
          continue;
        const timeout = Number(view.properties.commandTimeout) || usualTimeout;
        answers.set(questionKey, await describer.answer(question, signal, timeout));
      }
      return { ...environment, answers };
    },
    inspect,
  );
}

export const enabledComponents = ({ components, tasks }: Analysis): ComponentAnalysis[] =>
  [...components.values()].filter(({ view }) => !tasks.get(view.surroundings.flowId)?.isDisabled);

/** Checks the data flows against their tables and files. What an expression names needs `withDesignValues` first. */
export async function validatePackage(
  document: PackageDocument,
  environment: Environment,
  access: Access,
): Promise<Analysis> {
  const components = enabledComponents(analyze(document, environment));
  return analyze(document, await answerQuestions(environment, components, access, undefined, longestWait));
}
