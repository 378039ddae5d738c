import type { Analysis } from '@millrace/shared/analysis';
import type { Task } from '@millrace/shared/document';
import type { Message } from '@millrace/shared/runs';
import { UserError } from './user-error.ts';

export class InvalidPackage extends UserError {
  constructor(
    message: string,
    /** That of the first error. */
    readonly place: Omit<Message, 'message'>,
  ) {
    super(message);
  }
}

/** Each error, after the name of its component or task unless that is plain. */
export function errorLines({ diagnostics, components, tasks }: Analysis, starting?: Task): string[] {
  return diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ place, message }) => {
      const name = components.get(place.component ?? '')?.component.name ?? tasks.get(place.task ?? '')?.task.name;
      return name === undefined || name === starting?.name || message.includes(name) ? message : `${name}: ${message}`;
    });
}

/** Refuses a package before it runs, or a task as it starts. */
export function refuseIfInvalid(analysis: Analysis, starting?: Task): void {
  const first = analysis.diagnostics.find(({ severity }) => severity === 'error');
  if (!first) return;
  const lines = errorLines(analysis, starting);
  const count = lines.length === 1 ? 'an error' : `${lines.length} errors`;
  const heading = starting
    ? `${starting.name} has ${count}, so it did not start.`
    : `The package has ${count}, so nothing was run.`;
  throw new InvalidPackage([heading, ...lines].join('\n'), {
    componentId: first.place.component,
    taskId: first.place.task,
  });
}
