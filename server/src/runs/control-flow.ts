import { setImmediate } from 'node:timers/promises';
import { analyzeAtStart, Formulas, setBy } from '@millrace/shared/analysis';
import type { Constraint, Id, PackageDocument, Task } from '@millrace/shared/document';
import { FlowError } from '../engine/flow.ts';
import { type PackageRun, runnerOf } from '../tasks/index.ts';
import { messageOf } from '../user-error.ts';
import { answerOrThrow, valuesForTask } from './answers.ts';
import { InvalidPackage, refuseIfInvalid } from './invalid-package.ts';
import type { Message } from './journal.ts';
import { inRunningOrder, isMet, type Outcome } from './precedence.ts';

/** As in SSIS, a failure counts against every container around its task, even where a failure path deals with it. */
interface Result {
  readonly outcome: Outcome;
  readonly failures: readonly Message[];
}

export const exceeds = (failures: readonly unknown[], { maxErrors = 1 }: Pick<Task, 'maxErrors'>): boolean =>
  maxErrors > 0 && failures.length >= maxErrors;

function failureOf(taskId: Id, { name }: Task, error: unknown): Message {
  if (error instanceof FlowError) return { message: error.message, componentId: error.fault.component.id, taskId };
  if (error instanceof InvalidPackage) return { message: error.message, ...error.place, taskId };
  return { message: `${name} failed: ${messageOf(error)}`, taskId };
}

/** Runs a package's tasks one at a time, as their precedence constraints allow. Only a cancel is thrown. */
export class ControlFlow {
  readonly #run: PackageRun;
  readonly #document: PackageDocument;

  constructor(run: PackageRun) {
    this.#run = run;
    this.#document = run.evaluator.formulas.document;
  }

  /** One turn of a container, or the whole package. Gives the failures. */
  async runChildren(parent: Id | undefined): Promise<Message[]> {
    const document = this.#document;
    const constraints = Object.values(document.constraints);
    const met = new Set<Constraint>();
    const failures: Message[] = [];
    for (const id of inRunningOrder(document, parent)) {
      const task = document.tasks[id] as Task;
      const states = constraints.filter(({ to }) => to === id).map((constraint) => met.has(constraint));
      if (states.includes(false) && !(task.waitsFor === 'any' && states.includes(true))) {
        this.#run.journal.passedOver(document, id, 'skipped');
        continue;
      }
      const { outcome, failures: own } = this.#forced(task, await this.#runTask(id, task));
      failures.push(...own);
      // Now, and not when the next task is due, since other tasks may change the variables before then.
      for (const constraint of constraints.filter(({ from }) => from === id)) {
        try {
          if (await isMet(constraint, outcome, (text) => this.#run.evaluator.holds(text, parent))) met.add(constraint);
        } catch (error) {
          const route = `from ${task.name} to ${document.tasks[constraint.to]?.name}`;
          failures.push({ message: `The constraint ${route} failed: ${messageOf(error)}`, taskId: constraint.to });
        }
      }
    }
    return failures;
  }

  #forced({ name, forcedOutcome: outcome }: Task, result: Result & { isDisabled?: boolean }): Result {
    if (!outcome || result.isDisabled) return result;
    if (outcome === 'failure')
      return {
        outcome,
        failures: result.failures.length > 0 ? result.failures : [{ message: `${name} is set to fail.` }],
      };
    for (const failure of result.failures) this.#run.journal.warn(failure);
    return { outcome, failures: [] };
  }

  async #runTask(id: Id, task: Task): Promise<Result & { isDisabled?: boolean }> {
    const { journal, evaluator, signal } = this.#run;
    signal.throwIfAborted();
    const failures: Message[] = [];
    let end: ReturnType<typeof journal.started> | undefined;
    try {
      evaluator.taskStarts(id);
      if (await this.#isDisabled(id, task)) {
        journal.passedOver(this.#document, id, 'disabled');
        return { outcome: 'success', failures, isDisabled: true };
      }
      end = journal.started(this.#document, id);
      const message = await this.#perform(id, task, failures);
      const hasFailed = exceeds(failures, task);
      end(hasFailed ? 'failed' : 'succeeded', message);
      return { outcome: hasFailed ? 'failure' : 'success', failures };
    } catch (error) {
      if (signal.aborted && !journal.isSaving) {
        end?.('cancelled');
        throw error;
      }
      const failure = failureOf(id, task, error);
      (end ?? journal.started(this.#document, id))('failed', failure.message);
      return { outcome: 'failure', failures: [...failures, failure] };
    }
  }

  async #isDisabled(id: Id, task: Task): Promise<boolean> {
    const { evaluator } = this.#run;
    const formula = evaluator.formulas.of({ task: id }).find(({ property }) => property === 'disabled');
    if (!formula) return Boolean(task.disabled);
    const { answer } = await answerOrThrow(formula, evaluator);
    return Boolean(setBy([{ ...formula, answer }]).disabled);
  }

  /** The failures of the tasks within it are added to `failures`, and its own is thrown. */
  async #perform(id: Id, task: Task, failures: Message[]): Promise<string | undefined> {
    const { scope, evaluator, secrets, access, signal } = this.#run;
    const { environment, passwords } = await valuesForTask(scope, evaluator, id);
    const formulas = new Formulas(evaluator.formulas.document, environment);
    const analysis = analyzeAtStart(formulas.document, environment, id);
    // What a data flow has wrong is known only once it has asked its questions.
    if (Object.keys(task.components).length === 0) refuseIfInvalid(analysis, task);
    return runnerOf(task.kind).run({
      ...this.#run,
      id,
      task,
      formulas,
      properties: analysis.tasks.get(id)?.properties ?? {},
      access: secrets.guard(access, passwords),
      runChildren: async () => {
        // A turn may never have to wait, and a cancel must get to be heard.
        await setImmediate();
        signal.throwIfAborted();
        failures.push(...(await this.runChildren(id)));
        return !exceeds(failures, task);
      },
    });
  }
}
