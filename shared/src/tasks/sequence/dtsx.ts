import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { dtsAttribute } from '../../dtsx/xml/element.ts';

export const sequence: TaskMapping = {
  kind: 'sequence',
  classes: ['STOCK:SEQUENCE'],
  matches: (xml) => dtsAttribute(xml, 'ExecutableType') === 'STOCK:SEQUENCE',
  read: () => ({}),
  write() {},
};
