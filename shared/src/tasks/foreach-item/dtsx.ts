import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

export const foreachItem: TaskMapping = {
  kind: 'foreachItem',
  classes: [''],
  matches: () => false,
  read: () => ({}),
  write() {},
};
