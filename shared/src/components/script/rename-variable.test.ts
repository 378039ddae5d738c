import { expect, test } from 'vitest';
import { Flow } from '../../../test/flow.ts';
import { unboundedText } from '../../types/index.ts';

const bodyOf = (text) => `export function main() { ${text} }`;

test.each([
  ['New', 'variables.User.Old = variables.User.Old + "Old";', 'variables.User.New = variables.User.New + "Old";'],
  ['New', "variables.User['Old'] = '';", `variables.User["New"] = '';`],
  ['New', 'const { Old } = variables.User; Old.trim();', 'const { New: Old } = variables.User; Old.trim();'],
  ['New', 'const { Old: text } = variables.User;', 'const { New: text } = variables.User;'],
  [
    'Two words',
    'variables.User.Old = variables.User?.Old;',
    'variables.User["Two words"] = variables.User?.["Two words"];',
  ],
])('a script follows a variable to the name %s: %s', (name, before, after) => {
  const flow = new Flow();
  const { edit } = flow;
  const variable = { name: 'Old', type: unboundedText, value: '' };
  const [id, task] = [edit.putVariable(variable), edit.addTask('scriptTask')];
  edit.setTaskProperty(task, 'readWriteVariables', ['User::Old']);
  edit.setTaskProperty(task, 'script', bodyOf(before));
  edit.putVariable({ ...variable, name }, id);
  expect(flow.document.tasks[task].properties.script).toBe(bodyOf(after));
  expect(flow.codes()).toEqual([]);
});
