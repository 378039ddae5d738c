import type { Environment } from '@millrace/shared/analysis';
import type { Answer } from '@millrace/shared/metadata';

/** For trying something out: what is analysed in it leaves the designer's own memo alone. */
export const scratchEnvironment = (
  environment: Environment,
  answers: ReadonlyMap<string, Answer> = new Map(),
): Environment => ({
  ...environment,
  answers: new Map([...answers, ...environment.answers]),
  memo: new Map(environment.memo),
});
