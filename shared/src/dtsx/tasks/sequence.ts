import { dtsAttribute } from '../xml/element.ts';
import type { TaskMapping } from './mapping.ts';

export const sequence: TaskMapping = {
  kind: 'sequence',
  classes: ['STOCK:SEQUENCE'],
  matches: (xml) => dtsAttribute(xml, 'ExecutableType') === 'STOCK:SEQUENCE',
  read: () => ({}),
  write() {},
};
