import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { driftsIn } from '@millrace/shared/repair';
import { dt, unboundedText } from '@millrace/shared/types';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openWorkbench } from '../../src/engine/index.ts';
import { formatOf } from '../../src/formats/index.ts';
import { RunnableFlow } from '../run-flow.ts';
import { designedOn } from './helpers.ts';

const clean = 'id,name,price\n1,Ann,2.50\n2,Bob,13.00\n';
const cleanRows = [
  ['1', 'Ann', '2.50'],
  ['2', 'Bob', '13.00'],
];

describe('a package that was designed on a clean file', () => {
  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['mixed line ends', 'id,name,price\r\n1,Ann,2.50\n2,Bob,13.00\r\n'],
    ['blank lines of another line end above the header', `\r\n\n${clean}`],
    ['a byte-order mark and no final line end', `\ufeff${clean.trim()}`],
    ['blank rows', 'id,name,price\n\n1,Ann,2.50\n  \n,,\n2,Bob,13.00\n\n'],
    ['every value quoted', '"id","name","price"\n"1","Ann","2.50"\n"2","Bob","13.00"\n'],
    ['a delimiter after each row', clean.replaceAll('\n', ',\n')],
    ['reordered, respelled and new columns', 'PRICE ,note,Name,id\n2.5,x,Ann,1\n13,y,Bob,2\n'],
  ])('gives the same rows with %s', async (_, text) => {
    expect(await (await designedOn('in.csv', clean)).read(text)).toEqual(cleanRows);
  });

  test.each([
    ['semicolons', clean.replaceAll(',', ';'), /not laid out as it was.*Change Delimiter/],
    ['a title', `Price list\n${clean}`, /not laid out as it was.*Set Rows to skip to 1/],
  ])('validation names %s, which a refresh does not take for lost columns', async (_, text, message) => {
    const { flow, validate } = await designedOn('in.csv', clean);
    const analysis = await validate(text);
    expect(analysis.diagnostics).toMatchObject([{ message: expect.stringMatching(message), fixes: [] }]);
    expect(driftsIn(flow.document, analysis)).toEqual([]);
  });

  test.each([
    ['semicolons', clean.replaceAll(',', ';'), /separated by semicolons/],
    ['a title', `Price list\n\n${clean}`, /on line 3\. Set Rows to skip to 2/],
    ['spaces after the commas', clean.replaceAll(',', ', '), /Turn on Trim spaces/],
    ['a column gone', 'id,price\n1,2.50\n', /no column named name\. Its header has id, price/],
    ['decimal commas', 'id,name,price\n1,Ann,"2,50"\n', /line 2 of in\.csv, column price, value "2,50"/],
    ['a quote that never closes', `${clean}3,"Cy,1\n`, /line 4: a value that starts with " does not end/],
    ['a stray quote', `${clean}3,"6" nail",1\n`, /line 4 of in\.csv.*stray "/],
    ['another encoding', Buffer.from(`${clean}3,Zoë,1\n`, 'latin1'), /not utf-8 text\. Set Encoding/],
    [
      'another encoding far down',
      Buffer.from(`${clean}${'3,Cy,1\n'.repeat(20_000)}3,Zoë,1\n`, 'latin1'),
      /Set Encoding/,
    ],
    ['UTF-16', Buffer.from(clean, 'utf16le'), /not utf-8 text\. Set Encoding/],
    ['nothing in it', '', /in\.csv is empty/],
  ])('names the cause in a file with %s', async (_, text, message) => {
    expect(await (await designedOn('in.csv', clean)).read(text)).toMatch(message);
  });
});

test('DuckDB and the record parser read every file alike', async () => {
  const { folder } = new RunnableFlow();
  const workbench = await openWorkbench();
  onTestFinished(() => workbench.close());
  const format = await formatOf('flatFile');
  const fields = ['a', 'b'].map((name) => ({ name, type: unboundedText }));
  let readByDuckDb = 0;
  async function read(layout, needsRaw) {
    let rows = [];
    const stage = async (select) => {
      rows = await workbench.query(`SELECT f0, f1, fault FROM (${select})`);
      if (select.includes('strict_mode')) readByDuckDb++;
    };
    const request = { path: join(folder, 'in.csv'), layout, fields, workbench, needsRaw, stage };
    return format.read(request).then(
      () => rows,
      ({ message }) => message,
    );
  }
  const value = fc.constantFrom(
    '',
    '""',
    'x',
    ' x ',
    '6" n',
    '"a,b"',
    '"a\nb"',
    '"a\r\nb"',
    '"""q"""',
    '#é',
    '\\',
    ' ',
  );
  const row = fc.oneof(
    { arbitrary: fc.tuple(value, value), weight: 12 },
    { arbitrary: fc.array(value, { maxLength: 3 }), weight: 1 },
  );
  const title = fc.array(fc.constantFrom('', 'Title', '"Title', 'a,b,c', 'Title\r'), { maxLength: 2 });
  const file = fc.tuple(title, fc.array(row, { maxLength: 5 }), fc.constantFrom('\n', '\r\n', '\r'), fc.boolean());
  await fc.assert(
    fc.asyncProperty(file, async ([titles, rows, lineEnd, skipBlankRows]) => {
      writeFileSync(join(folder, 'in.csv'), [...titles, 'a,b', ...rows].join(lineEnd));
      const layout = { delimiter: ',', header: true, skipRows: titles.length, skipBlankRows };
      expect(await read(layout, false)).toEqual(await read(layout, true));
    }),
    { numRuns: 80 },
  );
  expect(readByDuckDb).toBeGreaterThan(5);
});

test.each([
  ['windows-1252', Buffer.from('id,name\n1,\x80 Zo\xeb\n', 'latin1')],
  ['utf-16le', Buffer.from('\ufeffid,name\n1,€ Zoë\n', 'utf16le')],
])('reads %s when that is the setting', async (encoding, bytes) => {
  expect(await (await designedOn('in.csv', bytes, { encoding })).read()).toEqual([['1', '€ Zoë']]);
});

test('an empty field is NULL, and a qualified one is empty text', async () => {
  const { read, readRedirecting } = await designedOn('in.csv', 'id,a,b,n\n1,"",,""\n2,x,x,5\n');
  expect((await read())[0]).toEqual(['1', '', null, null]);
  expect((await readRedirecting()).rows[0]).toEqual(['1', '', null, null]);
});

test('error rows keep their order and their text, whatever is wrong with them', async () => {
  const { flow, readRedirecting } = await designedOn('in.csv', clean);
  flow.write('in.csv', 'id,name,price\nx,"A ""B""",1\n2,Bob\n3,Cy,3\n4,Di,1.234\n');
  const { rows, errors } = await readRedirecting();
  expect(rows).toEqual([['3', 'Cy', '3.00']]);
  expect(errors.map(({ Record, ErrorColumnName }) => [Record, ErrorColumnName])).toEqual([
    ['x,"A ""B""",1', 'id'],
    ['2,Bob', null],
    ['4,Di,1.234', 'price'],
  ]);
});

test('rows at the end can be skipped', async () => {
  const { read } = await designedOn('in.csv', `${clean}Total,,15.50\n\n`, { footerRows: 1 });
  expect(await read()).toEqual(cleanRows);
});

describe("SSIS's ways", () => {
  test('without Retain NULLs, an empty field is 0 or empty text', async () => {
    const { read } = await designedOn('in.csv', clean, { retainNulls: false });
    expect(await read('id,name,price\n1,,\n')).toEqual([['1', '', '0.00']]);
    expect(await read('id,name,price\n1,,x\n')).toMatch(/value "x"/);
  });

  test('with no qualifier, quotes are data', async () => {
    const { read } = await designedOn('in.csv', 'id,name\n1,"a\n2,"b"\n', { qualifier: '' });
    expect((await read()).map(([, name]) => name)).toEqual(['"a', '"b"']);
  });

  test('columns can be matched by position, with surplus values in the last', async () => {
    const { read } = await designedOn('in.csv', 'id,note\n1,a\n', {
      matchColumnsBy: 'position',
      surplusInLastColumn: true,
    });
    expect(await read('x,y\n1,a,b\n')).toEqual([['1', 'a,b']]);
  });

  test('each column can have its own delimiter, and rows any delimiter', async () => {
    const { read, setColumn, source } = await designedOn('in.csv', clean);
    setColumn('id', 'delimiter', '::');
    source.setComponentProperty('rowDelimiter', '|');
    expect(await read('id::name,price|1::"A,""n""",2.50|2::B::b,13|')).toEqual([
      ['1', 'A,"n"', '2.50'],
      ['2', 'B::b', '13.00'],
    ]);
  });
});

describe('fixed widths', () => {
  const text = 'id  name      price\n1   Ann Lee   2.50\n22  Zoë\u{1F600}      13.00\n';
  const rows = [
    ['1', 'Ann Lee', '2.50'],
    ['22', 'Zoë\u{1F600}', '13.00'],
  ];

  test.each(['fixedWidth', 'raggedRight'])('the widths, names and types of a %s file are suggested', async (format) => {
    const { read, external } = await designedOn('in.txt', text, { format });
    expect(external('name').properties).toEqual({ width: 10 });
    expect(await read()).toEqual(rows);
  });

  test('a row that is too long or short, and a shifted header, are named', async () => {
    const { read } = await designedOn('in.txt', text, { format: 'fixedWidth' });
    expect(await read(`${text}3   Cy        1.00 and more\n`)).toMatch(/line 4 of in\.txt.*27 characters/);
    expect(await read(`${text}3   Cy\n`)).toMatch(/line 4 of in\.txt.*6 characters/);
    expect(await read('id  price     name\n')).toMatch(/"price" in its header, where name should be/);
  });

  test('a source that was first taken for delimited can be switched', async () => {
    const { flow, source, read } = await designedOn('in.txt', text);
    source.setComponentProperty('format', 'fixedWidth');
    await flow.discover(source);
    expect(await read()).toEqual(rows);
  });

  test('widths alone can divide the rows', async () => {
    const { read, source } = await designedOn('in.txt', '1 ab\n2 cd\n', { format: 'fixedWidth', header: false });
    source.setComponentProperty('hasRowDelimiter', false);
    expect(await read('1 ab2 cd\n')).toEqual([
      ['1', 'ab'],
      ['2', 'cd'],
    ]);
  });

  test('a column without a width is flagged while designing', async () => {
    const { flow, source } = await designedOn('in.txt', text, { format: 'fixedWidth' });
    source.output('Output').addExternalColumn({ name: 'more', type: dt('DT_I4') });
    expect(flow.codes()).toContain('no-width');
  });
});

describe('a pattern', () => {
  test('reads its files in natural order, each by its own header, and can add their names', async () => {
    const flow = new RunnableFlow();
    flow.write('in [1]/day 10.CSV', 'name,id\nCy,3\n');
    flow.write('in [1]/day 9.csv', 'id,name\n1,Ann\n');
    const { read } = await designedOn('in [1]/day *.csv', undefined, { fileNameColumn: 'file' }, flow);
    expect(await read()).toEqual([
      ['1', 'Ann', join(flow.folder, 'in [1]/day 9.csv')],
      ['3', 'Cy', join(flow.folder, 'in [1]/day 10.CSV')],
    ]);
    flow.write('in [1]/day 11.csv', 'id,city\n4,Rome\n');
    expect(await read()).toMatch(/day 11\.csv has no column named name/);
  });

  test('is not taken for the name of a real file', async () => {
    const flow = new RunnableFlow();
    flow.write('a1.csv', 'id,name\n9,Other\n');
    expect(await (await designedOn('a[1].csv', clean, {}, flow)).read()).toEqual(cleanRows);
  });

  test('that matches nothing is an error, as is a missing file', async () => {
    await expect(designedOn('*.csv', undefined)).rejects.toThrow('No file matches *.csv');
    await expect(designedOn('in.csv', undefined)).rejects.toThrow('There is no file in.csv');
  });
});

test('once the layout is fixed, a description keeps the chosen types and suggests only for a new column', async () => {
  const { flow, source, retype, external } = await designedOn('in.csv', clean);
  retype('id', dt('DT_UI1'));
  flow.write('in.csv', 'id,name,price,day\nx,Ann,2.50,31.12.2024\n');
  await flow.discover(source);
  expect(external('id').type).toEqual(dt('DT_UI1'));
  expect(external('day')).toMatchObject({ type: dt('DT_DBDATE'), properties: { dateFormat: '%d.%m.%Y' } });
});

test('once the layout is fixed, a description reads only the start of the file', async () => {
  const { flow, source } = await designedOn('in.csv', clean);
  flow.write('in.csv', Buffer.from(`${clean}${'3,Cy,1\n'.repeat(50_000)}\xff`, 'latin1'));
  await flow.discover(source);
  expect(flow.columnsOf(source).map(({ name }) => name)).toEqual(['id', 'name', 'price']);
});
