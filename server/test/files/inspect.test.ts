import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { addInspectCommand } from '../../src/cli/inspect.ts';
import { RunnableFlow } from '../run-flow.ts';

async function inspect(contents, ...options) {
  const flow = new RunnableFlow();
  flow.write('in.csv', contents);
  const [output, errors] = ['log', 'error'].map((stream) => vi.spyOn(console, stream).mockImplementation(() => {}));
  const program = new Command();
  addInspectCommand(program);
  await program.parseAsync(['inspect', join(flow.folder, 'in.csv'), ...options], { from: 'user' });
  return { output: output.mock.calls.join('\n'), errors: errors.mock.calls.join('\n') };
}

test('prints one JSON value, and keeps its notes out of it', async () => {
  const bytes = Buffer.from('name;day;n\nZoë;03/04/2024;\nAnn;03/04/2024;1,5\n', 'latin1');
  const { output, errors } = await inspect(bytes, '--json', '--rows', '1', '--encoding', 'windows-1252');
  expect(JSON.parse(output)).toEqual({
    columns: [
      { name: 'name', type: 'DT_WSTR' },
      { name: 'day', type: 'DT_WSTR' },
      { name: 'n', type: 'DT_NUMERIC' },
    ],
    rows: [['Zoë', '03/04/2024', null]],
  });
  expect(errors).toMatch(/delimiter ";".*\nday: Read as text/);
});

test('takes a tab as a shell leaves it', async () => {
  const { output } = await inspect('a\tb\n1\t2\n', '--json', '--delimiter', '\\t');
  expect(JSON.parse(output).rows).toEqual([['1', '2']]);
});

test('prints a table, in which control characters are spelled out', async () => {
  const { output } = await inspect('id,text\n1,"a\n\x1b[31m"\n2,\n');
  expect(output.split('\n')).toEqual(['id     text', 'DT_I4  DT_WSTR(50)', '1      a\\n\\u001b[31m', '2      NULL']);
});
