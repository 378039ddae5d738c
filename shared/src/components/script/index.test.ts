import { describe, expect, it } from 'vitest';
import { Flow } from '../../../test/flow.ts';
import { dt } from '../../types/index.ts';

const int = dt('DT_I4');

function transformation(properties = {}) {
  const flow = new Flow();
  const script = flow.after(flow.table('source', 'Orders', { Id: int, Qty: int }), 'scriptTransform', properties);
  return { flow, script };
}

describe('the Script Component', () => {
  it('starts out valid as a transformation, and with the ports of its role', () => {
    const { flow } = transformation();
    expect(flow.codes()).toEqual([]);
    const ports = ['scriptSource', 'scriptTransform', 'scriptDestination']
      .map((kind) => flow.add(kind))
      .map(({ inputs, outputs }) => [inputs.length, outputs.length]);
    expect(ports).toEqual([
      [0, 1],
      [1, 1],
      [1, 0],
    ]);
  });

  it('reports a syntax error with its line and place', () => {
    const script = 'export function processInputRow(row: InputRow) {\n  const a = ;\n}';
    expect(transformation({ script }).flow.analyze().diagnostics).toMatchObject([
      {
        code: 'script-syntax',
        message: 'Line 2 of the script: Unexpected token.',
        place: { property: 'script', span: { from: script.indexOf(';') } },
      },
    ]);
  });

  it('blames no line when the script just ends too soon', () => {
    const [{ message }] = transformation({ script: 'function processInputRow() {\n\n' }).flow.analyze().diagnostics;
    expect(message).toBe('The script ends with a bracket or a statement unfinished.');
  });

  it('warns of an async function', () => {
    const script = 'const check = async (row) => {}; function processInputRow(row) { check(row); }';
    expect(transformation({ script }).flow.codes()).toEqual(['script-async']);
  });

  it('runs nothing while it validates', () => {
    expect(transformation({ script: 'for (;;); function processInputRow() {}' }).flow.codes()).toEqual([]);
  });

  it('warns of an output that the script can never fill', () => {
    const { flow, script } = transformation({ script: 'export function processInputRow() {}' });
    script.output('Output').setSynchronousInput('Input', 1);
    script.addOutput('Totals');
    expect(flow.codes()).toEqual(['script-incomplete', 'script-incomplete', 'no-columns']);
  });

  it('reports variables that are missing or cannot be set, and offers to drop them', () => {
    const { flow } = transformation({ readOnlyVariables: ['User::Gone'], readWriteVariables: ['System::UserName'] });
    expect(flow.codes()).toEqual(['variable-missing', 'variable-read-only']);
    for (const { fixes } of flow.analyze().diagnostics) fixes[0].apply(flow.edit);
    expect(flow.codes()).toEqual([]);
  });

  it('qualifies every column of a shared name, and no other', () => {
    const { flow, script } = transformation();
    for (const name of ['Id', 'Qty']) script.input('Input').setUsageType(flow.column(script, name), 'readOnly');
    for (const name of ['Id', 'qty', 'Output.Id']) script.output('Output').addColumn({ name, type: int });
    script.addOutput('Totals').addColumn({ name: 'Id', type: int });
    const { inputColumns, outputs } = flow.plan().relations.find(({ op }) => op === 'script');
    const names = [inputColumns, ...outputs.map(({ columns }) => columns)].map((each) => each.map(({ name }) => name));
    expect(names).toEqual([['Orders.Id', 'Qty'], ['Output.Id 2', 'qty', 'Output.Id'], ['Id']]);
  });
});
