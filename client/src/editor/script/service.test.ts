import { scriptDeclarations } from '@millrace/shared/components/script';
import { parsePackage } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import sample from '../../../../examples/Combine notes.mill.json?raw';
import { Flow } from '../../../../shared/test/flow.ts';
import { answers } from './service.ts';

const int = dt('DT_I4');
const declarationsOf = (flow, { id }) => scriptDeclarations(flow.analyze().components.get(id).view);

function ordersScript() {
  const flow = new Flow();
  const columns = { Id: dt('DT_I8'), Price: dt('DT_CY'), 'Ship "to" */\u2028': dt('DT_WSTR'), Name: dt('DT_WSTR') };
  flow.edit.putVariable({ name: 'Count', type: int, value: '0' });
  const script = flow.after(flow.table('source', 'Orders', columns), 'scriptTransform', {
    readOnlyVariables: ['System::StartTime'],
    readWriteVariables: ['User::Count'],
  });
  for (const name of Object.keys(columns))
    script.input('Input').setUsageType(flow.column(script, name), name === 'Price' ? 'readWrite' : 'readOnly');
  script.output('Output').addColumn({ name: 'Name', type: int });
  script.output('Output').setSynchronousInput('Input', 1);
  script.addOutput('Day totals').addColumn({ name: 'Total', type: dt('DT_NUMERIC') });
  return declarationsOf(flow, script);
}

const declarations = ordersScript();
const inRow = (statements) => `export function processInputRow(row: InputRow) { ${statements} }`;
const messagesOf = (statements) =>
  answers.problems({ declarations, source: inRow(statements) }).map(({ message }) => message);

/** The cursor is at `|`. */
function at(statements) {
  const source = inRow(statements);
  return { declarations, source: source.replace('|', ''), position: source.indexOf('|') };
}

describe("a script's declarations", () => {
  it('are sound TypeScript', () => {
    expect(answers.problems({ declarations: '', source: declarations })).toEqual([]);
  });

  it.each(['scriptSource', 'scriptTransform', 'scriptDestination'])('accept the starter of a %s', (kind) => {
    const flow = new Flow();
    const script = flow.add(kind);
    expect(answers.problems({ declarations: declarationsOf(flow, script), source: script.properties.script })).toEqual(
      [],
    );
  });

  it("accept the sample's script", () => {
    const { components } = new Flow(parsePackage(sample).document).analyze();
    const { view } = [...components.values()].find(({ component }) => component.kind === 'scriptTransform');
    expect(answers.problems({ declarations: scriptDeclarations(view), source: view.properties.script })).toEqual([]);
  });

  it('accept what the sandbox accepts', () => {
    const statements = `const id: bigint | null = row.Id;
      row.Price = row.Price?.times('1.1').round(4) ?? 0;
      row['Output.Name'] = row['Orders.Name']?.length ?? row['Ship "to" */\\u2028']?.at(-1)?.length ?? null;
      outputs.Output.directRow(row);
      outputs['Day totals'].addRow({ Total: id });
      variables.User.Count += variables.System.StartTime.length;`;
    expect(messagesOf(statements)).toEqual([]);
  });

  it.each([
    ['row.Id = 1n;', "Cannot assign to 'Id' because it is a read-only property."],
    ['row.Name;', "Property 'Name' does not exist on type 'InputRow'."],
    ['row.Price.negated();', "'row.Price' is possibly 'null'."],
    ["row['Output.Name'] = 'text';", "is not assignable to type 'number | bigint | null'"],
    ['outputs.Output.addRow({});', "Property 'addRow' does not exist"],
    ["outputs['Day totals'].addRow({ Sum: 1 });", "'Sum' does not exist"],
    ["variables.System.StartTime = '';", 'read-only property'],
    ["fetch('/');", "Cannot find name 'fetch'"],
  ])('refuse %s', (statement, message) => {
    expect(messagesOf(statement)).toEqual([expect.stringContaining(message)]);
  });

  it('complete columns, with brackets where a name needs them', () => {
    const suggestions = answers.suggestions(at('row.|'));
    expect(suggestions.map(({ name }) => name)).toEqual(expect.arrayContaining(['Id', 'Price', 'Orders.Name']));
    expect(suggestions.find(({ name }) => name === 'Orders.Name').insert).toBe("['Orders.Name']");
  });

  it("explain a column with its flow's type", () => {
    expect(answers.explanation(at('row.I|d'))).toEqual({ signature: 'InputRow["Id"]: bigint | null', help: 'DT_I8' });
  });
});
