import * as z from 'zod';
import { field } from '../../fields/index.ts';
import { defineTask } from '../definition.ts';

export const forLoop = defineTask({
  kind: 'forLoop',
  title: 'For Loop',
  summary: 'Repeats its tasks for as long as a condition holds.',
  icon: 'repeat',
  isContainer: true,
  properties: z.object({
    start: field(z.string().default(''), { label: 'At the start', holds: 'assignment', help: 'Such as @i = 0.' }),
    condition: field(z.string().default(''), { label: 'Repeat while', holds: 'condition', help: 'Such as @i < 10.' }),
    step: field(z.string().default(''), {
      label: 'After each turn',
      holds: 'assignment',
      help: 'Such as @i = @i + 1.',
    }),
  }),
  subtitle: ({ condition }) => condition && `While ${condition}`,

  validate(view) {
    const { start, condition, step } = view.properties;
    if (start.trim()) view.checkAssignment('start', start);
    view.checkCondition('condition', condition);
    if (step.trim()) view.checkAssignment('step', step);
  },
});
