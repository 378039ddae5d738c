import * as z from 'zod';
import { defineTask } from '../definition.ts';
import { scriptTask } from '../script/index.ts';

/** Stands for a kind that is not in the registry. It keeps the tasks within it, and refuses to run. */
export const placeholderTask = defineTask({
  kind: 'placeholder',
  title: 'Unknown task',
  summary: 'A task that this Millrace does not have.',
  icon: 'circle-help',
  properties: z.looseObject({
    /** What its maker calls it: "Send Mail Task". */
    title: z.string().default(''),
    /** A sentence on why it cannot run, when its kind alone does not say. */
    reason: z.string().default(''),
    /** The code of a Script Task, to be read. */
    source: z.string().default(''),
  }),
  subtitle: ({ title }) => title,

  validate({ id, task, properties: { title, reason }, report }) {
    const lack =
      title === scriptTask.title
        ? 'Its script is in C# or Visual Basic, and Millrace runs TypeScript.'
        : `Millrace has no ${title || `task of the kind "${task.kind}"`}.`;
    const cause = reason || lack;
    report.error('unknown-task', `${task.name} cannot run. ${cause} Replace the task, or disable it.`, {
      fixes: [{ title: 'Disable the task', apply: (edit) => edit.updateTask(id, { disabled: true }) }],
    });
  },
});
