import { readAssignment, type TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { assign, dtsAttribute, prefixed } from '../../dtsx/xml/element.ts';

export const forLoop: TaskMapping<{ start: string; condition: string; step: string }> = {
  kind: 'forLoop',
  classes: ['STOCK:FORLOOP'],
  expressions: { start: 'InitExpression', condition: 'EvalExpression', step: 'AssignExpression' },
  matches: (xml) => dtsAttribute(xml, 'ExecutableType') === 'STOCK:FORLOOP',

  read: ({ xml }) => ({
    start: readAssignment(dtsAttribute(xml, 'InitExpression')),
    condition: dtsAttribute(xml, 'EvalExpression'),
    step: readAssignment(dtsAttribute(xml, 'AssignExpression')),
  }),

  write({ xml, properties: { start, condition, step } }) {
    const parts = {
      InitExpression: start || undefined,
      EvalExpression: condition,
      AssignExpression: step || undefined,
    };
    assign(xml, prefixed('DTS', parts));
  },
};
