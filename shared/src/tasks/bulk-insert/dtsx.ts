import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

export const bulkInsert: TaskMapping = {
  kind: 'bulkInsert',
  classes: [''],
  matches: () => false,
  read: () => ({}),
  write() {},
};
