import { type Command, type History, Refusal, record, redo, transact, undo } from '@millrace/shared/editing';
import { toast } from '../ui/toast.tsx';
import { discoverAfterEdit, forgetAwaitedColumns } from './discovery.ts';
import { logged, updateModel, useDesigner } from './store.ts';

interface EditOptions {
  /** Edits that follow one another closely under one key, as keystrokes do, make one undo step. */
  readonly merge?: string;
}

const burstMilliseconds = 3000;

let burst: { readonly key: string; readonly endsAt: number } | undefined;

/** One transaction and one undo step. A refusal changes nothing, and is the caller's to show. */
export function tryEdit<Result>(
  command: Command<Result>,
  { merge }: EditOptions = {},
): { result: Result } | { refusal: string } {
  const { history, environment, analysis } = useDesigner.getState();
  try {
    const { document, notifications, result } = transact(history.present, environment, command);
    if (document === history.present) return { result };
    const amend = burst !== undefined && burst.key === merge && Date.now() < burst.endsAt;
    burst = merge === undefined ? undefined : { key: merge, endsAt: Date.now() + burstMilliseconds };
    updateModel({ history: record(history, document, { amend }), notifications: logged(notifications) });
    discoverAfterEdit(analysis, !amend);
    return { result };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

/** As `tryEdit`, but a refusal is shown in a toast and gives undefined. */
export function edit<Result>(command: Command<Result>, options?: EditOptions): { result: Result } | undefined {
  const outcome = tryEdit(command, options);
  if ('result' in outcome) return outcome;
  toast(outcome.refusal, { kind: 'error' });
  return undefined;
}

/** Puts in a history that no edit made, so that nothing merges into it and no columns are discovered for it. */
export function travelTo(history: History): void {
  if (history === useDesigner.getState().history) return;
  burst = undefined;
  forgetAwaitedColumns();
  updateModel({ history });
}

export const undoEdit = (): void => travelTo(undo(useDesigner.getState().history));

export const redoEdit = (): void => travelTo(redo(useDesigner.getState().history));
