import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { onDatabases } from '../connectors/targets.ts';
import { Designer, given, linesOf, single, text } from './designer.ts';

describe('Narrowing a decimal', () => {
  it('is flagged while designing', () => {
    const flow = new Designer();
    const destination = flow.table('destination', 'prices', { price: dt('DT_NUMERIC', 9, 2) });
    flow.attach(flow.rows({ price: dt('DT_R8') }, [['7.899']]), destination);
    destination.input('Input').autoMap();
    expect(flow.messages()).toEqual([expect.stringContaining('price DT_R8 would be rounded in price DT_NUMERIC(9,2)')]);
  });

  describe.each([
    ['dataConversion', (sheet) => sheet.do('Convert a column', 'price').set('price', { Type: dt('DT_NUMERIC', 9, 2) })],
    [
      'derivedColumn',
      (sheet) => sheet.do('Add a column').set('New column', { Expression: 'price', Type: dt('DT_NUMERIC', 9, 2) }),
    ],
  ])('by %s', (kind, design) => {
    it.each([dt('DT_R8'), dt('DT_NUMERIC', 5, 3), text()])(
      'rounds %j in a new flow, and cuts it by a visible rule',
      async (price) => {
        const { flow, component, sheet } = given({ price }, single(['7.899', '-7.899']), kind);
        design(sheet);
        expect(component.value.properties.excessDecimals).toBe('round');
        expect(await flow.lines(component)).toEqual(['7.899|7.90', '-7.899|-7.90']);
        component.setComponentProperty('excessDecimals', 'cut');
        expect(await flow.lines(component)).toEqual(['7.899|7.89', '-7.899|-7.89']);
      },
    );
  });
});

describe('Lookup keys', () => {
  async function expectTheRuleToDecide(connect, table = { name: 'codes' }) {
    const flow = new Designer();
    const source = flow.rows({ code: text() }, single(['AB', 'ab', 'AB ']));
    const settings = { connection: connect(flow), table, noMatch: 'output' };
    const lookup = await flow.discover(flow.after(source, 'lookup', settings));
    const sheet = flow.sheet(lookup).do('Add a key', 'code');
    for (const [Comparison, matched] of [
      [{}, ['AB']],
      [{ ignoreCase: true }, ['AB', 'ab']],
      [{ ignoreTrailingSpaces: true }, ['AB', 'AB ']],
      [{ ignoreCase: true, ignoreTrailingSpaces: true }, ['AB', 'ab', 'AB ']],
    ]) {
      sheet.set('code', { Comparison });
      expect(await flow.lines(lookup)).toEqual(matched);
    }
  }

  it.each(['BINARY', 'NOCASE', 'RTRIM'])('follow the declared rule, in SQLite with the collation %s', (collation) =>
    expectTheRuleToDecide((flow) =>
      flow.sqlite(`CREATE TABLE codes (code TEXT COLLATE ${collation}); INSERT INTO codes VALUES ('AB')`),
    ),
  );

  it('follow the declared rule in a file', () =>
    expectTheRuleToDecide((flow) => flow.file('codes.jsonl', '{"code":"AB"}\n')));

  onDatabases(['postgres', 'sqlserver'], (database) =>
    it('follow the declared rule in a char column', async () => {
      const codes = await database.table('code char(2)');
      await database.load(codes, [['AB']]);
      await expectTheRuleToDecide((flow) => {
        flow.secrets[database.connection.secret] = database.secret;
        return flow.edit.putConnection(database.connection);
      }, codes.table);
    }),
  );
});

describe('Unicode into a code page', () => {
  const narrow = dt('DT_STR', 9, 1252);

  it('is a warning while designing', () => {
    const flow = new Designer();
    const destination = flow.table('destination', 'people', { name: narrow });
    flow.attach(flow.rows({ name: text(9) }, []), destination);
    destination.input('Input').autoMap();
    expect(flow.analyze().diagnostics).toMatchObject([{ severity: 'warning', code: 'mapping-code-page' }]);
  });

  it('is an error row, and never ??', async () => {
    const { flow, component, sheet } = given({ name: text(9) }, single(['Ω李', 'café']), 'dataConversion');
    sheet.do('Convert a column', 'name').set('name', { Type: narrow });
    component.output('Output').setDispositions({ onError: 'redirect' }, component.output('Output').value.columns[0].id);
    const run = await flow.run();
    expect(run.rows(component)).toEqual([['café', 'café']]);
    expect(run.records(component, 'Errors')).toMatchObject([{ name: 'Ω李' }]);
  });
});

describe('A false claim of order', () => {
  it('loses no match in a Merge Join, and no order in a Merge', async () => {
    const flow = new Designer();
    const claimingOrder = (values) => {
      const source = flow.rows({ k: text() }, single(values));
      const output = source.output('Output');
      output.setIsSorted(true);
      output.setSortKeyPosition(output.value.columns[0].id, 1);
      return source;
    };
    const [join, merge] = ['mergeJoin', 'merge'].map((kind) =>
      flow.combine(
        kind,
        [
          ['a', 'B', 'c'],
          ['B', 'a', 'c'],
        ].map(claimingOrder),
      ),
    );
    const run = await flow.run();
    expect(linesOf(run, join)).toEqual(['a|a', 'B|B', 'c|c']);
    expect(linesOf(run, merge)).toEqual(['a', 'a', 'B', 'B', 'c', 'c']);
  });
});
