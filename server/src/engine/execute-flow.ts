import { convert, type FlowPlan, literal, type Relation } from '@millrace/shared/plan';
import { type TypedValue, unboundedText } from '@millrace/shared/types';
import { explainFullDisk } from '../disk/full-disk.ts';
import { messageOf, UserError } from '../user-error.ts';
import { FlowCompiler } from './compile/compile-flow.ts';
import { Names } from './compile/names.ts';
import { Origins } from './compile/origins.ts';
import type { Slice } from './compile/slice.ts';
import { constantOf } from './constants.ts';
import { type Component, type Flow, type FlowContext, FlowError } from './flow.ts';
import { FlowTransaction } from './hosts/transaction.ts';

/** Looks at one relation's rows after the flow's own stages. */
export interface Tap {
  readonly relation: Relation;
  /** As a stage's `prepare`. */
  prepare(rows: Slice): () => Promise<void>;
}

export interface FlowOptions extends FlowContext, Pick<Flow, 'preview'> {
  readonly taps?: readonly Tap[];
  /** Called when every destination has loaded. From then on, a cancel comes too late. */
  onCommit?(): void;
}

export function blame(component: Component, error: unknown): FlowError {
  if (error instanceof FlowError) return error;
  const message = messageOf(explainFullDisk(error));
  const reason = message.startsWith('Out of Memory Error')
    ? `It ran out of memory or temporary space. Raise the memory limit, or free some disk space. (${message.split('\n')[0]})`
    : message;
  return new FlowError({ component, reason }, { cause: error });
}

async function runStages({ stages, signal, observer, workbench, transaction }: Flow): Promise<void> {
  const prepared = stages.toReversed().map((stage) => ({ stage, run: stage.prepare() }));
  let cancelling: Promise<void> | undefined;
  const cancel = (): void => {
    workbench.interrupt();
    cancelling = transaction.cancel();
  };
  signal.addEventListener('abort', cancel);
  try {
    for (const { stage, run } of prepared.reverse()) {
      signal.throwIfAborted();
      observer.stageStarted(stage.component, stage.activity);
      await run().catch((error: unknown) => {
        signal.throwIfAborted();
        throw blame(stage.component, error);
      });
      observer.stageEnded(stage.component);
    }
  } finally {
    signal.removeEventListener('abort', cancel);
    await cancelling;
  }
}

async function variablesAfter(flow: Flow): Promise<Map<string, TypedValue>> {
  const variables = new Map(flow.variables);
  for (const [name, text] of flow.assigned) {
    const type = variables.get(name)?.type;
    if (!type) throw new UserError(`There is no variable named ${name}.`);
    const scalar = convert(literal(unboundedText, text), type);
    const value = await constantOf(scalar, flow).catch((error: unknown) => {
      throw new UserError(`${name} cannot hold ${text}. ${messageOf(error)}`);
    });
    variables.set(name, value);
  }
  return variables;
}

/** Runs a data flow, all or nothing, and gives the variables as it leaves them. A cancel throws the signal's reason. */
export async function executeFlow(plan: FlowPlan, options: FlowOptions): Promise<ReadonlyMap<string, TypedValue>> {
  const transaction = new FlowTransaction(options);
  const flow: Flow = {
    ...options,
    names: new Names(),
    origins: new Origins(),
    stages: [],
    transaction,
    assigned: new Map(),
  };
  const compiled = new FlowCompiler(flow, plan);
  for (const { relation, prepare } of options.taps ?? []) {
    const { component } = relation;
    flow.stages.push({ component, activity: 'Collecting rows', prepare: () => prepare(compiled.rowsOf(relation)) });
  }
  try {
    await runStages(flow);
    const variables = await variablesAfter(flow);
    await transaction.prepare();
    flow.signal.throwIfAborted();
    options.onCommit?.();
    await transaction.commit();
    return variables;
  } finally {
    await transaction.close();
  }
}
