import type { ComponentMapping } from '../flow/mapping.ts';
import { assign } from '../xml/element.ts';

export const multicast: ComponentMapping = {
  kind: 'multicast',
  title: 'Multicast',
  classes: ['Multicast'],
  guid: 'EC139FBC',
  inputs: { Input: 'Multicast Input 1' },

  write(writer) {
    for (const { xml } of writer.outputs) assign(xml, { deleteOutputOnPathDetached: 'true' });
  },
};
