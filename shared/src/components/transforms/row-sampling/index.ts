import * as z from 'zod';
import { field } from '../../../fields/index.ts';
import { counted } from '../../../wording/index.ts';
import { defineComponent } from '../../definition.ts';
import { addSamplingPorts, sample, seed } from '../common/sampling.ts';

export const rowSampling = defineComponent({
  kind: 'rowSampling',
  title: 'Row Sampling',
  role: 'transform',
  summary: 'Picks an exact number of rows at random.',
  icon: 'dices',
  properties: z.object({ rows: field(z.int().min(1).default(1000), { label: 'Number of rows' }), seed }),

  provideComponentProperties: ({ component }) => addSamplingPorts(component),

  subtitle: ({ properties }) => counted(properties.rows, 'row'),

  plan(context) {
    const { rows, seed } = context.properties;
    return sample(context, { fn: 'shuffledRowNumber', seed, below: rows + 1 });
  },
});
