import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

export const fileSystem: TaskMapping = {
  kind: 'fileSystem',
  classes: [''],
  matches: () => false,
  read: () => ({}),
  write() {},
};
