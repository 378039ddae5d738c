import { managedClass, objectData, readAssignment, type TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find } from '../../dtsx/xml/element.ts';

const path = 'ObjectData/ExpressionTask';

export const expression: TaskMapping<{ expression: string }> = {
  kind: 'expression',
  classes: ['Microsoft.ExpressionTask', managedClass('Tasks.ExpressionTask.ExpressionTask', 'ExpressionTask')],
  expressions: { expression: 'Expression' },
  matches: (xml) => find(xml, path) !== undefined,

  read: ({ xml }) => ({ expression: readAssignment(find(xml, path)?.attributes.Expression) }),

  write({ xml, properties }) {
    xml.children.push(objectData(element('ExpressionTask', { Expression: properties.expression })));
  },
};
