import type { Place } from '@millrace/shared/analysis';
import type { Id, Properties, Task } from '@millrace/shared/document';
import { createContext, use } from 'react';

interface TaskEditing {
  readonly id: Id;
  readonly task: Task;
  /** Its properties, with their defaults. */
  readonly values: Properties;
}

export const TaskContext = createContext<TaskEditing | undefined>(undefined);

export function useTask(): TaskEditing {
  const editing = use(TaskContext);
  if (!editing) throw new Error("This control belongs inside a task's editor.");
  return editing;
}

export interface TabProps {
  /** What the user asked to see: a new object each time. */
  readonly focus: Place | undefined;
}
