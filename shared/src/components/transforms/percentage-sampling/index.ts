import * as z from 'zod';
import { field } from '../../../fields/index.ts';
import { defineComponent } from '../../definition.ts';
import { addSamplingPorts, sample, seed } from '../common/sampling.ts';

/** A row draws one of a million numbers. */
const drawsPerPercent = 10_000;

export const percentageSampling = defineComponent({
  kind: 'percentageSampling',
  title: 'Percentage Sampling',
  role: 'transform',
  summary: 'Picks a share of the rows at random.',
  icon: 'percent',
  properties: z.object({
    percentage: field(z.number().min(0).max(100).default(10), {
      label: 'Percentage of rows',
      help: 'Each row has this chance, so the count is approximate.',
    }),
    seed,
  }),

  provideComponentProperties: ({ component }) => addSamplingPorts(component),

  subtitle: ({ properties }) => `${properties.percentage}%`,

  plan(context) {
    const { percentage, seed } = context.properties;
    return sample(context, { fn: 'random', seed, below: Math.round(percentage * drawsPerPercent) });
  },
});
