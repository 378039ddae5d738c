import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';

export const sendMail: TaskMapping = {
  kind: 'sendMail',
  classes: [''],
  matches: () => false,
  read: () => ({}),
  write() {},
};
