import { type Environment, type Formula, Formulas, titleOfFormula, variablesNamedBy } from '@millrace/shared/analysis';
import type { Connection, Id, Task } from '@millrace/shared/document';
import type { Evaluated } from '@millrace/shared/metadata';
import { connectionIdsOf } from '@millrace/shared/tasks';
import { loginOf } from '../events/secrets.ts';
import { messageOf, UserError } from '../user-error.ts';
import type { Scope } from '../workspace/scope.ts';
import { requireKnownUse } from '../workspace/sensitive-uses.ts';
import { ComputedVariableError, type Evaluator } from './evaluator.ts';
import { propertyAnswer } from './property-values.ts';

/** Evaluates each formula on the values of now. A failure is an answer too. */
export async function answersTo(formulas: readonly Formula[], evaluator: Evaluator): Promise<Map<string, Evaluated>> {
  const answers = new Map<string, Evaluated>();
  for (const formula of formulas) {
    try {
      const { value } = await evaluator.compute(formula);
      answers.set(formula.key, propertyAnswer(evaluator.formulas, formula, value).answer);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const blamed = error instanceof ComputedVariableError && { variable: error.variable };
      answers.set(formula.key, { error: error.message, ...blamed });
    }
  }
  return answers;
}

interface TaskValues {
  /** With the answers to the task's formulas. */
  readonly environment: Environment;
  /** Those that expressions gave, by `loginOf`. */
  readonly passwords: ReadonlyMap<string, string>;
}

/** Evaluates all that a task needs in order to start, or all that some of its components need. A failure is thrown. */
export async function valuesForTask(
  scope: Scope,
  evaluator: Evaluator,
  taskId: Id,
  componentIds?: readonly Id[],
): Promise<TaskValues> {
  const { formulas } = evaluator;
  const task = formulas.document.tasks[taskId] as Task;
  const components = Object.entries(task.components).filter(([id]) => componentIds?.includes(id) ?? true);
  const connections = [...connectionIdsOf(task), ...components.flatMap(([, { connection }]) => connection ?? [])];
  for (const connection of connections) requireKnownUse(scope, formulas, connection);
  const variables = formulas.named(
    components.flatMap(([, component]) => variablesNamedBy(component)),
    taskId,
  );
  const needed = [
    ...formulas.of({ task: taskId }).filter(({ property }) => property !== 'disabled'),
    ...components.flatMap(([component]) => formulas.of({ component })),
    ...[...new Set(connections)].flatMap((connection) => formulas.of({ connection })),
    ...variables.flatMap(({ id }) => formulas.ofVariable(id) ?? []),
  ];

  return answersOrThrow(needed, evaluator);
}

/** Evaluates what opening one connection needs, as a task that uses it would. */
export function valuesForConnection(scope: Scope, evaluator: Evaluator, id: Id): Promise<TaskValues> {
  requireKnownUse(scope, evaluator.formulas, id);
  return answersOrThrow(evaluator.formulas.of({ connection: id }), evaluator);
}

async function answersOrThrow(needed: readonly Formula[], evaluator: Evaluator): Promise<TaskValues> {
  const { formulas } = evaluator;
  const [values, given] = [new Map<string, Evaluated>(), new Map<Id, string>()];
  for (const formula of needed) {
    const { answer, password } = await answerOrThrow(formula, evaluator);
    values.set(formula.key, answer);
    if (password !== undefined && 'connection' in formula.owner) given.set(formula.owner.connection, password);
  }
  const answered = new Formulas(formulas.document, { ...formulas.environment, values });
  const passwords = [...given].map(
    ([id, password]) => [loginOf(answered.connection(id) as Connection), password] as const,
  );
  return { environment: answered.environment, passwords: new Map(passwords) };
}

export async function answerOrThrow(
  formula: Formula,
  evaluator: Evaluator,
): Promise<ReturnType<typeof propertyAnswer>> {
  try {
    return propertyAnswer(evaluator.formulas, formula, (await evaluator.compute(formula)).value);
  } catch (error) {
    if (error instanceof ComputedVariableError) throw error;
    throw new UserError(`${titleOfFormula(evaluator.formulas, formula)} failed. ${messageOf(error)}`);
  }
}
