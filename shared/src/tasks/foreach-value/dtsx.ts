import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

export const foreachValue: TaskMapping = {
  kind: 'foreachValue',
  classes: [''],
  matches: () => false,
  read: () => ({}),
  write() {},
};
