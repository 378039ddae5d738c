import * as z from 'zod';
import { namesOf, nextNumberedName } from '../../../document/index.ts';
import { counted } from '../../../wording/index.ts';
import { defineComponent } from '../../definition.ts';

/** It always keeps one spare output to drag from. */
export const multicast = defineComponent({
  kind: 'multicast',
  title: 'Multicast',
  role: 'transform',
  summary: 'Sends every row to every output.',
  icon: 'git-fork',
  grows: 'output',
  properties: z.object({}),

  provideComponentProperties({ component }) {
    component.addInput('Input');
    component.addOutput('Output 1', { synchronousWith: 'Input' });
  },

  onOutputPathAttached({ component }) {
    if (component.outputs.some(({ isAttached }) => !isAttached)) return;
    component.addOutput(nextNumberedName('Output', namesOf(component.outputs)), { synchronousWith: 'Input' });
  },

  onOutputPathDetached({ component, output }) {
    component.removeOutput(output.name);
  },

  subtitle: ({ surroundings }) => counted(surroundings.attachedOutputs.length, 'output'),

  plan: (context) => Object.fromEntries(context.component.outputs.map(({ name }) => [name, context.rows('Input')])),
});
