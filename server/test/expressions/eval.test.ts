import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { builtProgram, runBuilt } from '../built-program.ts';

const millraceEval = (args, input = '') => runBuilt(['eval', ...args], { input });
const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const batch = (requests) => millraceEval(['--batch'], requests.map((request) => JSON.stringify(request)).join('\n'));

const casesFile = '../shared/ssis/expression-cases.jsonl';
if (!existsSync(casesFile)) console.warn(`Skipping the SSIS conformance cases: ${casesFile} is absent.`);

const tolerances = { DT_R4: 1e-6, DT_R8: 1e-12 };
const withoutScale = (number) => (number.includes('.') ? number.replace(/\.?0*$/, '') : number);

function agrees({ error, type, expect: expected }, answer) {
  if (error || answer.error) return answer.error === error;
  if (type && answer.type !== type) return false;
  if (expected === null || answer.value === null) return answer.value === expected;
  if (answer.type in tolerances)
    return Math.abs(answer.value - expected) <= tolerances[answer.type] * Math.abs(expected);
  const isDecimal = ['DT_CY', 'DT_DECIMAL', 'DT_NUMERIC'].includes(answer.type);
  return isDecimal ? withoutScale(answer.value) === withoutScale(expected) : answer.value === expected;
}

test.skipIf(!existsSync(casesFile))('every SSIS conformance case passes through eval --batch', () => {
  const cases = parseLines(readFileSync(casesFile, 'utf8'));
  const { stdout, status } = batch(cases.map(({ expr, columns }) => ({ expr, columns })));
  const answers = parseLines(stdout);
  expect(answers).toHaveLength(cases.length);
  expect(cases.flatMap((each, at) => (agrees(each, answers[at]) ? [] : [{ ...each, answer: answers[at] }]))).toEqual(
    [],
  );
  expect(status).toBe(0);
});

test('each type has its JSON form, going in and coming out', () => {
  const columns = [
    { type: 'DT_BOOL', value: true },
    { type: 'DT_UI4', value: 4294967295 },
    { type: 'DT_I8', value: '9007199254740993' },
    { type: 'DT_R4', value: 0.1 },
    { type: 'DT_R8', value: 'NaN' },
    { type: 'DT_NUMERIC', precision: 5, scale: 2, value: '1.50' },
    { type: 'DT_DBDATE', value: '2024-03-01 00:00:00.000' },
    { type: 'DT_DBTIME', value: '08:00:00' },
    { type: 'DT_DBTIME2', scale: 2, value: '08:00:00.00' },
    { type: 'DT_DBTIMESTAMPOFFSET', scale: 7, value: '2024-03-01 08:00:00.0000000 +05:30' },
    { type: 'DT_BYTES', length: 2, value: '0AFF' },
    { type: 'DT_GUID', value: '{6F9619FF-8B86-D011-B42D-00C04FC964FF}' },
    { type: 'DT_WSTR', value: '\uFEFFa\u2028b' },
    { type: 'DT_NTEXT', value: null },
  ];
  const { stdout } = batch(columns.map((A) => ({ expr: 'A', columns: { A } })));
  expect(parseLines(stdout)).toEqual(columns.map(({ type, value }) => ({ type, value })));
});

test('a line that is no request is answered in its place, and fails the command at the end', () => {
  const lines = [
    '\uFEFF{"expr": "1"}',
    'oops',
    '',
    '{"expr": "A", "columns": {"A": {"type": "DT_I1", "value": 300}}}',
    '{"expr": "A", "columns": {"A": {"type": "DT_I8", "value": 9007199254740993}}}',
    '{"expr": "2"}',
  ];
  const { stdout, stderr, status } = millraceEval(['--batch'], lines.join('\r\n'));
  expect(parseLines(stdout).map(({ value, message }) => value ?? message)).toEqual([
    1,
    expect.stringContaining('Line 2: This is not JSON'),
    expect.stringContaining('Column A: The value is out of range for DT_I1'),
    expect.stringContaining('Give it as a string'),
    2,
  ]);
  expect(stderr).toContain('2, 4, 5');
  expect(status).toBe(1);
});

test('one expression prints its value, or its fault with status 1; a wrong call has status 2', () => {
  expect(millraceEval(['-2 + 5'])).toMatchObject({ status: 0, stdout: '{"value":3,"type":"DT_I4"}\n' });
  expect(millraceEval(['(DT_I4)"x"'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Value: "x"'),
  });
  expect(millraceEval([]).status).toBe(2);
  expect(millraceEval(['--bacth']).status).toBe(2);
});

test('a reader that leaves early causes no stack trace', async () => {
  const child = spawn(process.execPath, [builtProgram, 'eval', '--batch']);
  child.stdout.destroy();
  child.stdin.end('{"expr": "1"}\n'.repeat(20));
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});
