import { type Json, namesOf } from '../document/index.ts';
import { fieldsOf } from '../fields/index.ts';
import { unboundedText } from '../types/index.ts';
import type { Fix } from './diagnostic.ts';
import type { TaskView } from './task-view.ts';

/** With the name in the first place that lacks one: the setting itself, a member of its list, or a member's `variable`. */
function filledIn(value: Json | undefined, name: string): Json {
  if (!Array.isArray(value)) return name;
  const index = value.findIndex((member) => member === '' || Object(member).variable === '');
  return index < 0
    ? value
    : value.with(index, value[index] === '' ? name : { ...Object(value[index]), variable: name });
}

/** For a setting whose variable is blank, or does not exist. The new one holds text, unless an Object is needed. */
export function createVariableFixes(
  { id, task, definition }: Pick<TaskView, 'id' | 'task' | 'definition'>,
  property: string,
  name: string,
): Fix[] {
  const field = fieldsOf(definition.properties).find((each) => each.name === property);
  const [, given] = /^User::(.+)$/.exec(name) ?? [];
  if (!field || field.holds === 'assignment' || (name !== '' && given === undefined)) return [];
  const isObject = field.holds === 'objectVariable';
  const holds = isObject ? { isObject, value: null } : { value: '' };
  return [
    {
      title: given ? `Create ${name}` : 'Create a variable',
      apply(edit) {
        const taken = namesOf(Object.values(edit.document.variables));
        const bare = given ?? unusedName(isObject ? 'Rows' : 'Value', taken);
        edit.putVariable({ name: bare, type: unboundedText, ...holds });
        if (!given) edit.setTaskProperty(id, property, filledIn(task.properties?.[property], `User::${bare}`));
      },
    },
  ];
}

/** It has no space, so that an expression can name it without brackets. */
function unusedName(base: string, taken: readonly string[]): string {
  let name = base;
  for (let number = 2; taken.includes(name); number++) name = `${base}${number}`;
  return name;
}
