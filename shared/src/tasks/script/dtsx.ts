import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

export const scriptTask: TaskMapping = {
  kind: 'scriptTask',
  classes: [''],
  matches: () => false,
  read: () => ({}),
  write() {},
};
