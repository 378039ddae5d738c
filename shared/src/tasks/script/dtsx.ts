import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

/** SSIS's scripts are in C# or Visual Basic, and so come in as placeholders. */
export const scriptTask: TaskMapping = {
  kind: 'scriptTask',
  classes: ['Microsoft.ScriptTask'],
  matches: () => false,
  read: () => ({}),

  write({ writer, id, task }) {
    const remedy = 'Replace it with Expression or Execute SQL tasks, or remove it and write it again in C#.';
    writer.refuse(`${task.name} is a Script Task in TypeScript, which SSIS cannot run. ${remedy}`, { task: id });
  },
};
