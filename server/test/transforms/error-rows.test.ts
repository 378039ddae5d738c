import { columnNumber } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { Designer, given, int, linesOf, single, text } from './designer.ts';

/** Each makes `result`, a DT_STR(3,1252), from `word`. "long" is then a truncation, and "李" an error. */
const narrow = dt('DT_STR', 3, 1252);
const makers = {
  dataConversion: {
    codes: { error: '-1071607681', truncation: '-1071607680' },
    design: (sheet) => sheet.do('Convert a column', 'word').set('word', { Type: narrow, 'Output name': 'result' }),
  },
  derivedColumn: {
    codes: { error: '-1073442716', truncation: '-1071607766' },
    design: (sheet) =>
      sheet.do('Add a column').set('New column', { Expression: 'word', Type: narrow, Column: 'result' }),
  },
  characterMap: {
    codes: { error: '-1071607681', truncation: '-1071607680' },
    design(sheet) {
      sheet.do('Add a changed copy', 'word').set('word', { Operation: 'Lower case', 'Output name': 'result' });
      const output = sheet.component.output('Output');
      output.setDataTypeProperties(output.value.columns[0].id, narrow);
    },
  },
};

describe.each(Object.entries(makers))('the dispositions of %s', (kind, { codes, design }) => {
  async function running(onError, onTruncation) {
    const { flow, component, sheet } = given({ word: text() }, single(['ok', 'long', '李', null]), kind);
    design(sheet);
    flow.dispose(component, 'result', onError, onTruncation);
    return { component, run: await flow.run() };
  }

  it('fail on a truncation and on an error separately', async () => {
    expect((await running('ignore', 'fail')).run.fault).toMatchObject({ columnName: 'result', value: 'long' });
    expect((await running('fail', 'ignore')).run.fault).toMatchObject({ columnName: 'result', value: '李' });
  });

  it('leave the shortened value, or NULL, when they ignore', async () => {
    const { run, component } = await running('ignore', 'ignore');
    expect(linesOf(run, component)).toEqual(['ok|ok', 'long|lon', '李|NULL', 'NULL|NULL']);
    expect(run.rows(component, 'Errors')).toEqual([]);
  });

  it('redirect a row with its code, column, name, value and reason', async () => {
    const { run, component } = await running('redirect', 'redirect');
    const column = {
      ErrorColumn: String(columnNumber(component.output('Output').value.columns[0].id)),
      ErrorColumnName: 'result',
    };
    expect(linesOf(run, component)).toEqual(['ok|ok', 'NULL|NULL']);
    expect(run.records(component, 'Errors')).toEqual([
      {
        word: 'long',
        ErrorCode: codes.truncation,
        ...column,
        ErrorValue: 'long',
        ErrorReason: expect.stringContaining('DT_STR(3,1252)'),
      },
      {
        word: '李',
        ErrorCode: codes.error,
        ...column,
        ErrorValue: '李',
        ErrorReason: expect.stringMatching(/code page/),
      },
    ]);
  });
});

describe('Data Conversion', () => {
  it('adds several copies of a column, tolerates outer spaces, and ignores bad text into NULL', async () => {
    const { flow, component, sheet } = given({ qty: text() }, single([' 12 ', '', 'n/a', null]), 'dataConversion');
    sheet.do('Convert a column', 'qty').set('qty', { Type: int });
    sheet.do('Convert a column', 'qty').set('qty', { Type: dt('DT_NUMERIC', 5, 1) });
    for (const name of ['Copy of qty', 'Copy of qty 2']) flow.dispose(component, name, 'ignore');
    expect(await flow.lines(component)).toEqual([' 12 |12|12.0', '|NULL|NULL', 'n/a|NULL|NULL', 'NULL|NULL|NULL']);
  });

  it("gives SSIS's codes for a sign mismatch and an overflow", async () => {
    const { flow, component, sheet } = given({ n: int }, single([-1, 255, 256]), 'dataConversion');
    sheet.do('Convert a column', 'n').set('n', { Type: dt('DT_UI1') });
    flow.dispose(component, 'Copy of n', 'redirect');
    const errors = (await flow.run()).records(component, 'Errors');
    expect(errors.map(({ ErrorValue, ErrorCode }) => [ErrorValue, ErrorCode])).toEqual([
      ['-1', '-1071607679'],
      ['256', '-1071607678'],
    ]);
  });

  it('redirects a row once, for the first column whose failure is not ignored', async () => {
    const { flow, component, sheet } = given({ a: text(), b: text(), c: text() }, [['x', 'y', 'z']], 'dataConversion');
    for (const [name, disposition] of Object.entries({ a: 'ignore', b: 'redirect', c: 'redirect' })) {
      sheet.do('Convert a column', name).set(name, { Type: int });
      flow.dispose(component, `Copy of ${name}`, disposition);
    }
    expect((await flow.run()).records(component, 'Errors')).toMatchObject([
      { ErrorColumnName: 'Copy of b', ErrorValue: 'y' },
    ]);
  });

  it('refuses types that do not convert', () => {
    const { flow, sheet } = given({ id: dt('DT_GUID') }, [], 'dataConversion');
    sheet.do('Convert a column', 'id').set('id', { Type: int });
    expect(flow.messages()).toEqual([expect.stringContaining('id DT_GUID cannot be converted to Copy of id DT_I4.')]);
  });
});

describe('a failed run', () => {
  it.each([[[]], [['sort']]])(
    'names the component, the column, the value and the source row, after %j',
    async (between) => {
      const flow = new Designer();
      let last = await flow.discover(
        flow.add('flatFileSource', { connection: flow.file('orders.csv', 'id,qty\n3,5\n2,n/a\n1,7\n') }),
      );
      for (const kind of between) {
        last = flow.after(last, kind);
        flow.sheet(last).do('Add a key', 'id');
      }
      const conversion = flow.after(last, 'dataConversion', { name: 'Type quantities' });
      flow.sheet(conversion).do('Convert a column', 'qty').set('qty', { Type: int, 'Output name': 'quantity' });
      const { status, error } = await flow.run({ capture: false });
      expect(status).toBe('failed');
      for (const part of ['Type quantities', 'quantity', 'n/a', 'orders.csv', 'line 3']) expect(error).toContain(part);
    },
  );
});
