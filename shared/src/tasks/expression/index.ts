import * as z from 'zod';
import { field } from '../../fields/index.ts';
import { defineTask } from '../definition.ts';

export const expressionTask = defineTask({
  kind: 'expression',
  title: 'Expression',
  summary: 'Gives a variable the value of an expression.',
  icon: 'square-function',
  properties: z.object({
    expression: field(z.string().default(''), {
      label: 'Expression',
      holds: 'assignment',
      help: 'Such as @[User::Count] = @[User::Count] + 1.',
    }),
  }),
  subtitle: ({ expression }) => expression,

  validate(view) {
    if (view.requireText('expression', 'Write the expression.'))
      view.checkAssignment('expression', view.properties.expression);
  },
});
