import { type Component, type Id, remembered, type Task, type VisibleVariable } from '../document/index.ts';
import { referencedVariables, splitAssignment } from '../expressions/index.ts';
import { fieldsInForce, fieldsOf, parseSettings } from '../fields/index.ts';
import { connectionIdsOf, taskDefinitionOf } from '../tasks/index.ts';
import { definitionOf } from './environment.ts';
import type { Formulas } from './formulas.ts';
import { variablesNamedBy } from './scopes.ts';

function namesReadByTask({ kind, properties }: Task): string[] {
  const definition = taskDefinitionOf(kind);
  const { values } = parseSettings(definition.properties, properties);
  const inExpressions = fieldsInForce(definition.properties, values)
    .filter(({ holds }) => holds === 'condition' || holds === 'assignment')
    .flatMap(({ name }) => referencedVariables(splitAssignment(String(values[name])).expression));
  return [...inExpressions, ...(definition.reads?.(values) ?? [])];
}

/** Most edits leave a component as it was, and a wide one has many expressions to look through. */
const namesIn = remembered(variablesNamedBy);

function namesReadByComponent({ environment }: Formulas, component: Component): string[] {
  const counts = fieldsOf(definitionOf(environment, component.kind).properties)
    .filter(({ holds }) => holds === 'countVariable')
    .map(({ name }) => component.properties[name]);
  return namesIn(component).filter((name) => !counts.includes(name));
}

function readBy(formulas: Formulas, id: Id, task: Task): VisibleVariable[] {
  const components = Object.entries(task.components);
  const connections = [...connectionIdsOf(task), ...components.flatMap(([, { connection }]) => connection ?? [])];
  const propertyExpressions = [
    ...formulas.of({ task: id }),
    ...components.flatMap(([componentId, component]) => formulas.ofComponent(componentId, component)),
    ...connections.flatMap((connection) => formulas.of({ connection })),
  ];
  const names = [...namesReadByTask(task), ...components.flatMap(([, each]) => namesReadByComponent(formulas, each))];
  const inConditions = Object.values(formulas.document.constraints)
    .filter(({ to, evaluation = 'outcome' }) => to === id && evaluation !== 'outcome')
    .flatMap(({ expression = '' }) => referencedVariables(expression));
  return [
    ...propertyExpressions.flatMap(({ inputs }) => inputs),
    ...formulas.inputsOf(names, id),
    ...formulas.inputsOf(inConditions, task.parent),
  ];
}

const readsIn = remembered(
  (formulas: Formulas) =>
    new Map(Object.entries(formulas.document.tasks).map(([id, task]) => [id, readBy(formulas, id, task)])),
);

/** What a task reads: itself, or by its components, connections and constraints. */
export const variablesReadBy = (formulas: Formulas, taskId: Id): VisibleVariable[] =>
  readsIn(formulas).get(taskId) ?? [];

/** The tasks that read a variable or parameter in one of those ways. */
export const readersOf = (formulas: Formulas, { id, name }: Pick<VisibleVariable, 'id' | 'name'>): Id[] =>
  [...readsIn(formulas)]
    .filter(([, variables]) => variables.some((each) => each.id === id && each.name === name))
    .map(([reader]) => reader);
