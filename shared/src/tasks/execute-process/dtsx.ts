import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

export const executeProcess: TaskMapping = {
  kind: 'executeProcess',
  classes: [''],
  matches: () => false,
  read: () => ({}),
  write() {},
};
