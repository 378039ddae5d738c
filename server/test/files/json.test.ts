import { dt, unboundedText } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { designedOn, inspected, writing } from './helpers.ts';

const [first, second] = ['{"id": 1, "name": "Ann"}', '{"name": "Bob", "id": 2}'];
const rows = [
  ['1', 'Ann'],
  ['2', 'Bob'],
];

test.each([
  ['lines', `\ufeff${first}\r\n\r\n${second}`],
  ['an array', `[${first},\n${second}]`],
  ['an array, and a line that was appended to it', `[${first}]\n${second}\n`],
  ['indented objects in a row', `${first}\n${second}`.replaceAll('{', '{\n')],
  ['an array within an object', `{"tags": ["a"], "data": {"items": [${first}, ${second}]}, "more": [{"x": 1}]}`],
  ['an array whose key has a dot', `{"odata.value": [${first}, ${second}]}`],
])('records are found in %s', async (_, text) => {
  expect(await inspected('in.json', text)).toMatchObject({ names: ['id', 'name'], rows });
});

test('numbers keep every digit, also inside nested values, which are JSON text', async () => {
  const text = '{"a":9007199254740993,"b":12345678901234567.89,"c":{"x": [1.10, null, "\\""]},"d":[],"e":null}\n';
  const { types, rows } = await inspected('in.jsonl', text);
  expect(types.slice(0, 2)).toEqual(['DT_I8', 'DT_NUMERIC(28,2)']);
  expect(rows).toEqual([['9007199254740993', '12345678901234567.89', '{"x":[1.10,null,"\\""]}', '[]', null]]);
});

test('a designed source follows a change of letter case, and takes a missing key as NULL', async () => {
  const { read } = await designedOn('in.jsonl', first);
  expect(await read('{"NAME": "Ann", "Id": 1}\n{"Id": 2}')).toEqual([rows[0], ['2', null]]);
});

test('a key that first appears late is a column', async () => {
  const { names } = await inspected('in.jsonl', `${`${first}\n`.repeat(5000)}{"id": 2, "late": true}\n`);
  expect(names).toEqual(['id', 'name', 'late']);
});

test('a bad line is an error row, and the next is intact', async () => {
  const text = `${first}\n{"id": 3,\n[4]\n{"id": 5, "id": 6}\n${second}\n`;
  const outcome = await (await designedOn('in.jsonl', text)).readRedirecting();
  expect(outcome.rows).toEqual(rows);
  expect(outcome.errors.map(({ Record, ErrorReason }) => [Record, ErrorReason])).toEqual([
    ['{"id": 3,', expect.stringContaining('not valid JSON')],
    ['[4]', 'The record is not a JSON object.'],
    ['{"id":5,"id":6}', 'The record has the key id twice.'],
  ]);
});

test.each([
  ['a mistake in an array', `[\n${first},\n]`, /not valid JSON on line 3/],
  ['an array that is cut off', `[${first}`, /ends too soon/],
  ['a renamed key', '[{"id": 1, "title": "Ann"}]', /has the key name, but they have title/],
  ['a value of another type', `[\n${first},\n{"id": "x"}]`, /line 3 of in\.json, column id, value "x"/],
  ['an empty file', '', /is empty/],
])('a run names %s', async (_, text, message) => {
  expect(await (await designedOn('in.json', `[${first}]`)).read(text)).toMatch(message);
});

test('a run names the array that it no longer finds, and takes an empty one', async () => {
  const { read } = await designedOn('in.json', `{"data": [${first}]}`);
  expect(await read('{"error": "busy"}')).toMatch(/no array named data/);
  expect(await read('{"data": []}')).toEqual([]);
});

test('writes arrays, and appends lines', async () => {
  const [columns, row] = [{ id: dt('DT_I8'), 'a"b': unboundedText }, ['9007199254740993', null]];
  const record = '{"id":9007199254740993,"a\\"b":null}';
  expect(await writing('out.json', columns, [row, row], { format: 'array' }).write()).toBe(
    `[\n  ${record},\n  ${record}\n]\n`,
  );
  expect(JSON.parse(await writing('out.json', columns, [], { format: 'array' }).write())).toEqual([]);
  const { flow, write } = writing('out.jsonl', columns, [row], { append: true });
  flow.write('out.jsonl', first);
  expect(await write()).toBe(`${first}\n${record}\n`);
});
