import fc from 'fast-check';
import { analyze, expressibleFields } from '../src/analysis/index.ts';
import { builtInComponents } from '../src/components/index.ts';
import { enclosingTasks } from '../src/document/index.ts';
import { refuse } from '../src/editing/index.ts';
import { fieldsOf } from '../src/fields/index.ts';
import { builtInTasks, taskDefinitionOf } from '../src/tasks/index.ts';
import { dt, typeKinds, unboundedText } from '../src/types/index.ts';

const names = ['id', 'ID', 'qty', 'unit price', 'a"b]', '__proto__', 'Ω李', ''];
const types = [...typeKinds.map((kind) => dt(kind)), unboundedText, dt('DT_NUMERIC', 3, 9)];
const expressions = ['qty + 1', 'UPPER([unit price])', 'id == ID', '(', '@[User::id]', '"text"', 'TRUE', ''];
const values = [true, false, 0, 1, -2, 'qty', 'select 1', { name: 'orders' }, ['id'], undefined];

/** Every command on a data flow, each taking its arguments from `pick`. */
function commands(edit, pick) {
  const flowId = 'data-flow';
  const flow = edit.document.tasks[flowId];
  const analysis = () => analyze(edit.document, edit.environment);
  const component = () => edit.component(pick(Object.keys(flow.components)));
  const definitionOf = (editor) => builtInComponents.find(({ kind }) => kind === editor.value.kind);
  const on = (choose, use) => () => use(choose());
  const [input, output] = [() => pick(component().inputs), () => pick(component().outputs)];
  const port = () => pick([input, output])();
  const arriving = (editor) => pick(editor.getVirtualInput().columns).id;
  const own = (editor) => pick(editor.value.columns.map((column) => column.id ?? column.lineageId));
  const external = (editor) => pick(editor.externalColumns).id;
  const description = () => ({
    columns: [...new Set([pick(names), pick(names), 'qty'])].map((name) => ({ name, type: pick(types.slice(0, -1)) })),
  });
  const setting = (schema) => {
    const { name, options } = pick(schema ? fieldsOf(schema) : []);
    return [name, pick([...values, ...Object.keys(options ?? {})])];
  };
  const add = () =>
    edit.addComponent(flowId, pick(builtInComponents).kind, { position: { x: pick([-0.2, 7.5]), y: 1 } });
  const attach = (from, to) =>
    edit.attachPathAndPropagateNotifications(
      { component: from.id, port: pick(from.outputs).name },
      { component: to.id, port: pick(to.inputs).name },
    );

  return [
    add,
    () => attach(component(), add()),
    () => attach(component(), add()),
    () => attach(component(), component()),
    () => edit.insertOnPath(pick(Object.keys(flow.paths)), add().id),
    () => edit.joinAround(pick(Object.keys(flow.paths)), pick(Object.keys(flow.paths))),
    () => edit.detachPath(pick(Object.keys(flow.paths))),
    () => edit.removeComponent(component().id),
    () => edit.renameComponent(component().id, pick(names)),
    () => edit.moveComponent(component().id, { x: 3, y: -0 }),
    () =>
      edit.setConnection(
        component().id,
        edit.putConnection({ name: pick(names), kind: pick(['sqlite', 'file']), settings: { path: 'a' } }),
      ),
    () => edit.removeConnection(pick(Object.keys(edit.document.connections))),
    () =>
      edit.putVariable(
        { name: pick(names), type: pick(types), value: null },
        pick([undefined, ...Object.keys(edit.document.variables)]),
      ),
    () => edit.putParameter({ name: pick(names), type: pick(types), value: null }),
    () => component().reinitializeMetadata(description()),
    () => component().setValidateExternalMetadata(pick([true, false])),
    () => component().addOutput(pick(names)),
    on(component, (it) => it.setComponentProperty(...setting(definitionOf(it).properties))),
    on(component, (it) => it.renameOutput(pick(it.outputs).name, pick(names))),
    on(component, (it) => it.removeOutput(pick(it.outputs).name)),
    on(component, (it) => it.moveOutput(pick(it.outputs).name, 0)),
    on(component, (it) =>
      on(
        () => pick(it.inputs),
        (at) => at.setColumnProperty(own(at), ...setting(definitionOf(it).inputColumnProperties)),
      )(),
    ),
    on(component, (it) =>
      on(
        () => pick(it.outputs),
        (at) => at.setColumnProperty(own(at), ...setting(definitionOf(it).outputColumnProperties)),
      )(),
    ),
    on(input, (it) => it.setUsageType(arriving(it), pick(['readOnly', 'readWrite', 'ignored']))),
    on(input, (it) => it.mapInputColumn(arriving(it), external(it))),
    on(input, (it) => it.rebind(own(it), arriving(it))),
    on(output, (it) => it.addColumn({ name: pick(names), type: pick([undefined, ...types]) })),
    on(output, (it) => it.addColumn({ name: pick(names), expression: pick(expressions) })),
    on(component, (it) =>
      on(
        () => pick(it.inputs),
        (at) => pick(it.outputs).addColumn({ name: pick(names), sources: { [at.name]: arriving(at) } }),
      )(),
    ),
    on(output, (it) => it.renameColumn(own(it), pick(names))),
    on(output, (it) => it.removeColumn(own(it))),
    on(output, (it) => it.setDataTypeProperties(own(it), pick(types))),
    on(output, (it) => it.mapOutputColumn(own(it), external(it))),
    on(output, (it) => it.setSynchronousInput(pick(['Input', undefined]), pick([0, 1]))),
    on(output, (it) => it.setIsSorted(true)),
    on(output, (it) => it.setSortKeyPosition(own(it), pick([0, 1, -2]))),
    on(output, (it) => it.setExpression(pick(expressions))),
    on(port, (it) => it.autoMap()),
    on(port, (it) => it.unmap(external(it))),
    on(port, (it) => it.setExpression(pick(expressions), own(it))),
    on(port, (it) => it.setDispositions({ onError: pick(['ignore', 'redirect']) }, own(it))),
    on(port, (it) => it.addExternalColumn({ name: pick(names), type: pick(types) })),
    on(port, (it) => it.renameExternalColumn(external(it), pick(names))),
    on(port, (it) => it.setExternalDataTypeProperties(external(it), pick(types))),
    on(port, (it) => it.removeExternalColumn(external(it))),
    () => pick(analysis().diagnostics.flatMap(({ fixes }) => fixes)).apply(edit),
  ];
}

const formulas = ['@id', '@[User::qty] + 1', '@id = 1', '@qty = "a"', 'TRUE', '@[$Package::id]', '(', ''];

/** The commands on tasks, constraints, notes and scoped variables. The first data flow always stays. */
function controlFlowCommands(edit, pick) {
  const { tasks, constraints, notes, variables, connections } = edit.document;
  const anyOf = (items) => pick(Object.keys(items));
  const task = () => anyOf(tasks);
  const place = () => pick([undefined, ...Object.keys(tasks)]);
  const add = () => edit.addTask(pick(builtInTasks).kind, { parent: place(), position: { x: -0.2, y: 3 } });
  const link = (id) => () => {
    const [from, outcome, evaluation] = [task(), pick(['success', 'failure']), pick(['outcome', 'both'])];
    const to = pick(Object.keys(tasks).filter((each) => tasks[each].parent === tasks[from].parent));
    edit.putConstraint({ from, to, outcome, evaluation, expression: pick(formulas) }, id());
  };
  const withOwner = (owner) =>
    edit.setPropertyExpression(
      owner,
      pick(expressibleFields(edit.document, edit.environment, owner)).name,
      pick(formulas),
    );
  const variable = () => ({
    ...{ name: pick(names), type: pick(types), value: null },
    ...pick([{}, { scope: task() }, { expression: pick(formulas) }, { isObject: true }, { namespace: 'Log' }]),
  });

  return [
    add,
    add,
    link(() => undefined),
    link(() => undefined),
    link(() => anyOf(constraints)),
    () => edit.removeConstraint(anyOf(constraints)),
    () => edit.renameTask(task(), pick(names)),
    () =>
      edit.removeTask(
        pick(Object.keys(tasks).filter((id) => !enclosingTasks(edit.document, 'data-flow').includes(id))),
      ),
    () => edit.setTaskParent([task(), task()].slice(pick([0, 1])), place()),
    () => edit.updateTask(task(), pick([{ disabled: pick([true, false]) }, { maxErrors: pick([0, -1, undefined]) }])),
    () => edit.updatePackage({ delayValidation: pick([true, false]) }),
    () => edit.setTaskConnection(task(), anyOf(connections)),
    () => {
      const id = task();
      const { name } = pick(fieldsOf(taskDefinitionOf(tasks[id].kind).properties));
      edit.setTaskProperty(
        id,
        name,
        pick([...values, ...formulas, 'User::id', [{ column: '0', variable: 'User::id' }]]),
      );
    },
    () => withOwner({ task: task() }),
    () => withOwner({ connection: anyOf(connections) }),
    () => withOwner({ component: anyOf(tasks['data-flow'].components) }),
    () => edit.putVariable(variable(), pick([undefined, ...Object.keys(variables)])),
    () => edit.removeVariable(anyOf(variables)),
    () => edit.place(edit.putNote({ text: pick(names), parent: place() }), { x: 1, y: 2, width: 99.5 }),
    () => edit.removeNote(anyOf(notes)),
    () => pick(analyze(edit.document, edit.environment).diagnostics.flatMap(({ fixes }) => fixes)).apply(edit),
  ];
}

/** A command that chooses what to do, and with what, from the document that it meets. It may be refused. */
export const anyCommand = fc.array(fc.noBias(fc.nat()), { minLength: 12, maxLength: 12 }).map((dice) => (edit) => {
  let roll = 0;
  const pick = (choices) =>
    choices.length > 0 ? choices[dice[roll++ % dice.length] % choices.length] : refuse('Nothing to pick.');
  pick(pick([commands, commands, controlFlowCommands])(edit, pick))();
});
