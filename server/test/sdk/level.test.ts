// Keeps the SDK level with the model. Every member of every schema is said in a line of SDK code, which is run, to see
// the member in the saved file, and compiled, to see that the types allow it. A new member gets its line by itself.
import { builtInComponents } from '@millrace/shared/components';
import { connectionKinds } from '@millrace/shared/connections';
import {
  componentSchema,
  connectionSchema,
  constraintSchema,
  eventNames,
  logProviderSchema,
  noteSchema,
  packageSchema,
  parameterSchema,
  parsePackage,
  taskSchema,
  variableSchema,
} from '@millrace/shared/document';
import { builtInTasks } from '@millrace/shared/tasks';
import { dt } from '@millrace/shared/types';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { createPackage } from '../../src/sdk/index.ts';
import { folderWith } from '../ssis/files.ts';
import { faultsOfCompiling } from './compile.ts';
import { samplesOf } from './samples.ts';

const json = JSON.stringify;
const anId = expect.any(String);
const first = (record) => Object.values(record)[0];
const taskIn = ({ tasks }) => Object.values(tasks).find(({ name }) => name === 'T');
const componentIn = (document) => Object.values(taskIn(document).components).find(({ name }) => name === 'C');

const ofImports = 'Only an import has it.';
const { inputs, outputs } = componentSchema.shape;

const script = `const flow = pkg.addDataFlow('T'); const c = flow.addComponent('scriptSource', 'C'); const o = c.addOutput('O');`;
const fed = (kind) => `const flow = pkg.addDataFlow('T'); const s = flow.addComponent('scriptSource').addOutput('O');
  s.addColumn({ name: 'a', type: 'DT_I4' }); const c = flow.addComponent('${kind}', 'C'); const i = c.input('Input');
  flow.attachPathAndPropagateNotifications(s, i);`;
const source = `const c = pkg.addDataFlow('T').addComponent('flatFileSource', 'C'); const o = c.output('Output');`;
const outputIn = (document) => {
  const { outputs: all } = componentIn(document);
  return all.find(({ name }) => name === 'O') ?? all[0];
};

/**
 * `plain` says a member that goes by its own name, given it as an object's text. The members in `others` have code of
 * their own and the value that it must save, or else the reason why no program needs to say them.
 */
const parts = {
  package: {
    schema: packageSchema,
    find: (document) => document,
    plain: (member) => `pkg.configure(${member});`,
    others: {
      formatVersion: 'It is always the latest.',
      systemValues: ofImports,
      propertyExpressions: [`pkg.setPropertyExpression('maxErrors', '2');`, { maxErrors: '2' }],
      ...Object.fromEntries(
        ['connections', 'parameters', 'variables', 'tasks', 'constraints', 'notes', 'logProviders'].map((name) => [
          name,
          'See below.',
        ]),
      ),
      layout: [
        `pkg.addTask('sequence', { position: { x: 1, y: 2, width: 300, height: 400 } });`,
        expect.toSatisfy((layout) => json(first(layout)) === json({ x: 1, y: 2, width: 300, height: 400 })),
      ],
    },
  },
  task: {
    schema: taskSchema,
    find: taskIn,
    plain: (member) => `pkg.addTask('executeSql', { name: 'T' }).configure(${member});`,
    others: {
      kind: [`pkg.addTask('sequence', { name: 'T' });`, 'sequence'],
      name: [`pkg.addTask('sequence').configure({ name: 'T' });`, 'T'],
      parent: [`pkg.addTask('sequence').addTask('sequence', { name: 'T' });`, anId],
      connection: [`pkg.addTask('executeSql', { name: 'T', connection: pkg.addConnection('D', 'sqlite:d') });`, anId],
      properties: 'See each kind.',
      propertyExpressions: [`pkg.addTask('executeSql', { name: 'T', expressions: { sql: '"a"' } });`, { sql: '"a"' }],
      components: 'See below.',
      paths: [fed('sort'), expect.toSatisfy((paths) => first(paths).to.port === 'Input')],
    },
  },
  constraint: {
    schema: constraintSchema,
    find: ({ constraints }) => first(constraints),
    plain: (member) =>
      `pkg.addPrecedenceConstraint(pkg.addDataFlow(), pkg.addDataFlow(), { ${member.includes('"expression":') ? '' : "expression: 'TRUE', "}${member.slice(1)});`,
    others: Object.fromEntries(
      ['from', 'to'].map((end) => [end, [`pkg.addDataFlow('T', { after: pkg.addDataFlow() });`, anId]]),
    ),
  },
  variable: {
    schema: variableSchema,
    find: ({ variables }) => first(variables),
    plain: (member) => `pkg.variable(pkg.addVariable({ name: 'V', type: 'DT_WSTR(9)' })).configure(${member});`,
    others: {
      type: [`pkg.addVariable({ name: 'V', type: 'DT_NUMERIC(9,2)' });`, dt('DT_NUMERIC', 9, 2)],
      isObject: [`pkg.addVariable({ name: 'V', type: 'Object' });`, true],
      scope: [`pkg.addDataFlow().addVariable({ name: 'V', type: 'DT_I4' });`, anId],
    },
  },
  parameter: {
    schema: parameterSchema,
    find: ({ parameters }) => first(parameters),
    plain: (member) => `pkg.parameter(pkg.addParameter({ name: 'P', type: 'DT_WSTR(9)' })).configure(${member});`,
    others: { type: [`pkg.addParameter({ name: 'P', type: 'DT_I4' });`, dt('DT_I4')] },
  },
  connection: {
    schema: connectionSchema,
    find: ({ connections }) => first(connections),
    plain: (member) => `pkg.addConnection('D', 'sqlite:d').configure(${member});`,
    others: {
      kind: [`pkg.addConnection('D', { kind: 'cache' });`, 'cache'],
      settings: 'See each kind.',
      secretAsOf: 'It picks among the passwords that were typed into the designer.',
      shared: "Only the workspace's connections have it.",
      propertyExpressions: [
        `pkg.addConnection('D', 'sqlite:d', { expressions: { connectionString: '"e"' } });`,
        { connectionString: '"e"' },
      ],
    },
  },
  'log provider': {
    schema: logProviderSchema,
    find: ({ logProviders }) => first(logProviders),
    plain: (member) => `pkg.addLogProvider({ name: 'L', kind: 'textFile' }).configure(${member});`,
    others: {
      connection: [
        `pkg.addLogProvider({ name: 'L', kind: 'xmlFile', connection: pkg.addConnection('F', { file: 'f' }) });`,
        anId,
      ],
    },
  },
  note: {
    schema: noteSchema,
    find: ({ notes }) => first(notes),
    others: { text: [`pkg.addNote('N');`, 'N'], parent: [`pkg.addDataFlow().addNote('N');`, anId] },
  },
  component: {
    schema: componentSchema,
    find: componentIn,
    plain: (member) => `${script} c.configure(${member});`,
    others: {
      kind: [script, 'scriptSource'],
      name: [`pkg.addDataFlow('T').addComponent('sort').configure({ name: 'C' });`, 'C'],
      connection: [`${source} c.configure({ connection: pkg.addConnection('F', { file: 'f' }) });`, anId],
      validateExternalMetadata: [`${source} c.configure({ validateExternalMetadata: false });`, false],
      properties: 'See each kind.',
      propertyExpressions: [`${source} c.setPropertyExpression('skipRows', '2');`, { skipRows: '2' }],
      inputs: 'See below.',
      outputs: 'See below.',
    },
  },
  input: {
    schema: inputs.element,
    find: (document) => componentIn(document).inputs[0],
    plain: (member) => `${fed('derivedColumn')} i.setDispositions(${member});`,
    others: {
      name: 'A component names its own inputs.',
      expression: 'No kind of component keeps one there.',
      properties: 'No kind of component keeps any there.',
      columns: 'See below.',
      externalMetadata: [
        `${fed('flatFileDestination')} i.addExternalColumn({ name: 'e', type: 'DT_I4' }); i.mapInputColumn('a', 'e');`,
        expect.toSatisfy(({ columns, mappings }) => columns.find(({ name }) => name === 'e').id in mappings),
      ],
    },
  },
  'input column': {
    schema: inputs.element.shape.columns.element,
    find: (document) => componentIn(document).inputs[0].columns[0],
    plain: (member) => `${fed('derivedColumn')} i.setUsageType('a', 'readWrite'); i.setDispositions(${member}, 'a');`,
    others: {
      lineageId: [`${fed('derivedColumn')} i.setUsageType('a', 'readOnly');`, anId],
      name: [`${fed('derivedColumn')} i.setUsageType('a', 'readOnly');`, 'a'],
      usage: [`${fed('derivedColumn')} i.setUsageType('a', 'readWrite');`, 'readWrite'],
      expression: [`${fed('derivedColumn')} i.setUsageType('a', 'readWrite'); i.setExpression('2', 'a');`, '2'],
      properties: 'See each kind.',
    },
  },
  output: {
    schema: outputs.element,
    find: outputIn,
    plain: (member) => `${source} o.setDispositions(${member});`,
    others: {
      name: [`${script} c.removeOutput('O'); c.addOutput('P'); c.renameOutput('P', 'O'); c.moveOutput('O', 0);`, 'O'],
      synchronousWith: [`${fed('scriptTransform')} c.addOutput('O').setSynchronousInput('Input');`, 'Input'],
      exclusionGroup: [`${fed('scriptTransform')} c.addOutput('O').setSynchronousInput('Input', 2);`, 2],
      isErrorOut: 'A component makes its own error output.',
      dropsRows: [`${script} o.setDropsRows(true);`, true],
      isSorted: [`${script} o.setSortKeys([{ column: o.addColumn({ name: 'a', type: 'DT_I4' }) }]);`, true],
      expression: [`${fed('conditionalSplit')} c.addOutput('O').setExpression('TRUE');`, 'TRUE'],
      properties: 'See each kind.',
      columns: 'See below.',
      externalMetadata: [
        `${source} o.addExternalColumn({ name: 'd', type: 'DT_I2' }); o.addExternalColumn({ name: 'gone', type: 'DT_I2' });
        o.configureExternalColumn('d', { name: 'e', type: 'DT_I4' }); o.removeExternalColumn('gone');
        o.mapOutputColumn(o.addColumn({ name: 'a' }), 'e'); o.unmap('e');`,
        { isUsed: true, columns: [{ id: anId, name: 'e', type: dt('DT_I4') }], mappings: {} },
      ],
    },
  },
  'output column': {
    schema: outputs.element.shape.columns.element,
    find: (document) => outputIn(document).columns[0],
    plain: (member) => `${source} o.setDispositions(${member}, o.addColumn({ name: 'a', type: 'DT_I4' }));`,
    others: {
      id: [`${script} o.addColumn({ name: 'a' });`, anId],
      name: [`${script} o.renameColumn(o.addColumn({ name: 'a' }), 'b');`, 'b'],
      type: [`${script} o.setDataTypeProperties(o.addColumn({ name: 'a' }), 'DT_I2');`, dt('DT_I2')],
      sources: [
        `${fed('dataConversion')} const o = c.output('Output'); o.setSource(o.addColumn({ name: 'b' }), 'Input', 'a');`,
        { Input: anId },
      ],
      sortKeyPosition: [`${script} o.setSortKeys([{ column: o.addColumn({ name: 'a' }), descending: true }]);`, -1],
      expression: [`${fed('derivedColumn')} c.output('Output').addColumn({ name: 'b', expression: '2' });`, '2'],
      properties: 'See each kind.',
    },
  },
};

/** Each has `code`, and `find`, which must give `saved` from the file that the code writes. */
function sayingsOf({ schema, find, plain, others }) {
  return Object.entries(schema.shape).flatMap(([name, member]) => {
    const other = { foreign: ofImports, inert: ofImports, ...others }[name];
    if (typeof other === 'string') return [];
    const ways = other ? [other] : samplesOf(member).map((value) => [plain(json({ [name]: value })), value]);
    return ways.map(([code, saved]) => ({ code, saved, find: (document) => find(document)[name] }));
  });
}

/** Says all of a schema's members at once, each with the last of its choices. */
function ofProperties(schema, find, say) {
  const members = Object.entries(schema?.shape ?? {}).map(([name, member]) => [name, samplesOf(member).at(-1)]);
  const saved = Object.fromEntries(members);
  return schema ? [{ code: say(json(saved)), saved, find: (document) => find(document) ?? {} }] : [];
}

/** Says them with a call that takes a name and a value. */
const oneByOne = (start, call) => (members) =>
  `${start} for (const [name, value] of Object.entries(${members})) ${call};`;

function ofComponentKind(definition) {
  const { kind, role, allows = [] } = definition;
  const add = `pkg.addDataFlow('T').addComponent('${kind}', 'C')`;
  const start = role === 'source' ? `const c = ${add};` : fed(kind).replace("c.input('Input')", 'c.inputs[0]');
  const port = role === 'destination' ? 'inputs' : 'outputs';
  const lastOf = ({ columns }) => columns.at(-1).properties;
  const ofOutputColumn = (document) => lastOf(componentIn(document).outputs[0]);
  const outputColumn = allows.includes('outputColumns') ? `c.outputs[0].addColumn({ name: 'b' })` : `'a'`;
  return [
    ...ofProperties(
      definition.properties,
      (document) => componentIn(document).properties,
      // `add` would open a connection, so it is only compiled.
      (member) =>
        `${add}.configure({ properties: ${member} }); () => pkg.addDataFlow().add('${kind}', { properties: ${member} });`,
    ),
    ...ofProperties(
      definition.inputColumnProperties,
      (document) => lastOf(componentIn(document).inputs[0]),
      oneByOne(`${start} i.setUsageType('a', 'readOnly');`, `i.setColumnProperty('a', name, value)`),
    ),
    ...ofProperties(
      definition.outputColumnProperties,
      ofOutputColumn,
      oneByOne(`${start} const column = ${outputColumn};`, 'c.outputs[0].setColumnProperty(column, name, value)'),
    ),
    ...ofProperties(
      definition.outputProperties,
      (document) => componentIn(document).outputs[0].properties,
      oneByOne(start, 'c.outputs[0].setProperty(name, value)'),
    ),
    ...ofProperties(
      definition.externalColumnProperties,
      (document) => lastOf(componentIn(document)[port][0].externalMetadata),
      (member) => `${start} const p = c.${port}[0]; p.addExternalColumn({ name: 'e', type: 'DT_I4' });
        p.configureExternalColumn('e', { properties: ${member} });`,
    ),
  ];
}

const groups = {
  ...Object.fromEntries(Object.entries(parts).map(([name, part]) => [`every member of the ${name}`, sayingsOf(part)])),
  'every event': eventNames.map((event) => ({
    code: `pkg.addEventHandler('${event}', { propagate: false });`,
    saved: { event, propagate: false },
    find: ({ tasks }) => first(tasks).properties,
  })),
  'every kind of task': builtInTasks.flatMap(({ kind, properties }) =>
    ofProperties(
      properties,
      (document) => taskIn(document).properties,
      (member) => `pkg.addTask('${kind}', { name: 'T', properties: ${member} });`,
    ),
  ),
  'every kind of connection': connectionKinds.flatMap(({ kind, settings }) =>
    ofProperties(
      settings,
      ({ connections }) => first(connections).settings,
      (member) => `pkg.addConnection('D', { kind: '${kind}', settings: ${member} });`,
    ),
  ),
  'every kind of component': builtInComponents.flatMap(ofComponentKind),
};

async function savedBy(code, folder) {
  const file = folder.path('Level.mill.json');
  const pkg = createPackage(file);
  const home = process.cwd();
  process.chdir(folder.path(''));
  try {
    new Function('pkg', code)(pkg);
  } finally {
    process.chdir(home);
  }
  await pkg.save();
  return parsePackage(folder.read('Level.mill.json')).document;
}

const compiled = (sayings) =>
  faultsOfCompiling([
    [
      "import type { Package } from 'millrace'; declare const pkg: Package;",
      ...sayings.map(({ code }) => `{ ${code.replaceAll('\n', ' ')} }`),
    ].join('\n'),
  ]);

test.each(Object.keys(groups))('the SDK can say %s', async (group) => {
  const folder = folderWith();
  for (const { code, saved, find } of groups[group]) {
    const [outcome] = await Promise.allSettled([savedBy(code, folder).then(find)]);
    expect.soft(outcome, code).toEqual({ status: 'fulfilled', value: saved });
  }
});

test('its types allow all of that', () => {
  expect(compiled(Object.values(groups).flat())).toBe('');
});

describe('this test', () => {
  test('makes no exception for a member that the model has lost', () => {
    for (const { schema, others } of Object.values(parts))
      expect(Object.keys(schema.shape)).toEqual(expect.arrayContaining(Object.keys(others)));
  });

  test('notices a member that the SDK cannot say', async () => {
    const [saying] = sayingsOf({ ...parts.task, schema: z.object({ priority: z.int() }) });
    await expect(savedBy(saying.code, folderWith())).rejects.toThrow('There is no option "priority"');
    expect(compiled([saying])).toContain('priority');
  });
});
