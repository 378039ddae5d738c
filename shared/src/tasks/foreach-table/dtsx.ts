import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

export const foreachTable: TaskMapping = {
  kind: 'foreachTable',
  classes: [''],
  matches: () => false,
  read: () => ({}),
  write() {},
};
