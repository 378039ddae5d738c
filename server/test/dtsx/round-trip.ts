import { analyze, createEnvironment } from '@millrace/shared/analysis';
import { emptyWorkspace, enclosingTasks, seededIds } from '@millrace/shared/document';
import { exportPackage, importPackage } from '@millrace/shared/dtsx';
import { Transaction } from '@millrace/shared/editing';
import { displayExpression } from '@millrace/shared/expressions';
import { formatType } from '@millrace/shared/types';

export function imported(text, workspace = emptyWorkspace, name = 'Test') {
  const result = importPackage(text, { name, workspace });
  if (result.fault) throw new Error(result.fault.message);
  return result;
}

export function exported(document, workspace = emptyWorkspace, name = 'Test') {
  const result = exportPackage(document, { name, environment: createEnvironment({ workspace }) });
  if (result.refusals) throw new Error(result.refusals.map(({ message }) => message).join('\n'));
  return result;
}

export const errorsOf = (document, workspace = emptyWorkspace) =>
  analyze(document, createEnvironment({ workspace })).diagnostics.filter(({ severity }) => severity === 'error');

export const editorOf = (document, workspace = emptyWorkspace) =>
  new Transaction(document, createEnvironment({ workspace }), seededIds('edits'));

/** The id of the task, component, connection, variable or parameter of this name. */
export function idOf(document, name) {
  const { tasks, connections, variables, parameters } = document;
  const all = Object.assign(
    {},
    tasks,
    connections,
    variables,
    parameters,
    ...Object.values(tasks).map((task) => task.components),
  );
  const id = Object.keys(all).find((each) => all[each].name === name);
  if (!id) throw new Error(`The package has nothing named ${name}.`);
  return id;
}

export const componentOf = (document, name) =>
  Object.values(document.tasks)
    .flatMap(({ components }) => Object.values(components))
    .find((component) => component.name === name);

/** The references in a .dtsx file that no refId answers. */
export function danglingReferences(text) {
  const found = (pattern) => Array.from(text.matchAll(pattern), ([, reference]) => reference.replaceAll('&quot;', '"'));
  const refIds = new Set(found(/refId="([^"]*)"/g));
  const attributes = /(?:lineageId|InputId|ColumnId|startId|endId|ManagerID|DTS:From|DTS:To)="([^"]*)"/g;
  return [...found(attributes), ...found(/(?<!")#\{([^}]*)\}/g)].filter(
    (reference) => !refIds.has(reference) && !/:external$|\\0:invalid$/.test(reference),
  );
}

/** What a package does, with names in place of ids, so that two packages can be compared. */
export function outline(document, workspace = emptyWorkspace) {
  const analysis = analyze(document, createEnvironment({ workspace }));
  const connections = { ...workspace.connections, ...document.connections };
  const pathOf = (id) =>
    enclosingTasks(document, id)
      .map((each) => document.tasks[each].name)
      .join('/');
  const names = new Map([
    ...Object.entries(connections).map(([id, { name }]) => [id, name]),
    ...Object.keys(document.tasks).map((id) => [id, pathOf(id)]),
  ]);
  for (const [id, { component, outputs }] of analysis.components) {
    names.set(id, component.name);
    for (const { columns } of outputs.values())
      for (const column of columns) names.set(column.id, `${column.componentName}.${column.name}`);
    for (const port of [...component.inputs, ...component.outputs])
      for (const column of port.externalMetadata?.columns ?? []) names.set(column.id, column.name);
  }
  const named = (value) => {
    if (typeof value === 'string')
      return names.get(value) ?? value.replace(/#\{(.*?)\}/g, (_, id) => `[${names.get(id)}]`);
    if (Array.isArray(value)) return value.map(named);
    if (!value || typeof value !== 'object') return value;
    const entries = Object.entries(value).filter(
      ([key, member]) => key !== 'foreign' && key !== 'secret' && member !== undefined,
    );
    return Object.fromEntries(entries.map(([key, member]) => [names.get(key) ?? key, named(member)]));
  };
  const sorted = (items) =>
    Object.values(items)
      .map(named)
      .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  const { tasks, variables, parameters, constraints, notes } = document;
  return {
    connections: sorted(document.connections),
    tasks: named(
      Object.fromEntries(Object.entries(tasks).map(([id, task]) => [id, { ...task, paths: sorted(task.paths) }])),
    ),
    variables: sorted(variables),
    parameters: sorted(parameters),
    constraints: sorted(constraints),
    notes: sorted(notes),
  };
}

const sortKey = ({ name, scope, from, to, text, parent }) => JSON.stringify([name, scope, from, to, text, parent]);

/** A component's output, as `name DT_TYPE`, and its expressions as the editor shows them. */
export function shown(document, name, port = 'Output') {
  const { outputs, component, view } = analyze(document, createEnvironment()).components.get(idOf(document, name));
  const arriving = view.getVirtualInput('Input').columns;
  const parts = [...component.inputs, ...component.outputs].flatMap((each) => [each, ...each.columns]);
  return {
    columns: outputs.get(port)?.columns.map((column) => `${column.name} ${formatType(column.type)}`),
    expressions: parts.flatMap(({ expression }) => (expression ? [displayExpression(expression, arriving)] : [])),
  };
}
