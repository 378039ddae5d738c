import { analyze, createEnvironment } from '@millrace/shared/analysis';
import { expect, test } from 'vitest';
import { configure } from '../../src/configurations/index.ts';
import { withDesignValues } from '../../src/variables/design-values.ts';
import { component, dataFlow, dts, manager, packageOf, text } from '../dtsx/fixtures.ts';
import { editorOf, exported, idOf, imported } from '../dtsx/round-trip.ts';
import { RunnablePackage } from '../tasks/package.ts';
import { dtsConfig, ofConnection } from './fixtures.ts';

/** An import that skips one header row and two data rows. */
function skipping(expressions = {}) {
  const column = dts('FlatFileColumn', { ColumnDelimiter: '_x000A_', DataType: 130, ObjectName: 'a' });
  const layout = { HeaderRowsToSkip: 1, DataRowsToSkip: 2, ConnectionString: 'in.csv' };
  const elements = Object.entries(expressions).map(([Name, value]) => dts('PropertyExpression', { Name }, value));
  const file = manager('File', 'FLATFILE', layout, dts('FlatFileColumns', {}, column)).replace(
    '<DTS:ObjectData>',
    (start) => elements.join('') + start,
  );
  const outputs = { Out: { columns: { a: text }, external: { a: text } } };
  const source = component('Read', 'Microsoft.FlatFileSource', { connection: 'File', outputs });
  return imported(packageOf([dts('ConnectionManagers', {}, file), dts('Executables', {}, dataFlow([source], []))]))
    .document;
}

async function rowsSkipped(stored, values) {
  const pack = new RunnablePackage();
  const entries = Object.entries(values).map(([name, value]) => [ofConnection('File', name), value]);
  pack.write('a.dtsConfig', dtsConfig(Object.fromEntries(entries)));
  const { document, environment, scope, problems } = await configure({
    document: { ...stored, configurations: [{ name: 'A', kind: 'file', source: 'a.dtsConfig' }] },
    environment: createEnvironment({}),
    scope: pack.scope({}),
  });
  expect(problems).toEqual([]);
  const { components } = analyze(document, await withDesignValues(document, environment, scope.file));
  return components.get(idOf(document, 'Read')).view.properties.skipRows;
}

test.each([
  [{}, { HeaderRowsToSkip: 10 }, 12],
  [{}, { DataRowsToSkip: 10 }, 11],
  [{}, { HeaderRowsToSkip: 0, DataRowsToSkip: 0 }, 0],
  [{ HeaderRowsToSkip: '20' }, { DataRowsToSkip: 10 }, 30],
  [{ DataRowsToSkip: '20' }, { CodePage: 1252 }, 21],
])('with the expressions %j and the configuration %j, %i rows are skipped', async (expressions, values, rows) => {
  expect(await rowsSkipped(skipping(expressions), values)).toBe(rows);
});

test('a count that was edited after the import is all header rows, in a run and in an export', async () => {
  const skipsOf = (document) =>
    exported(document)
      .text.match(/\w+RowsToSkip="\d+"/g)
      .sort();
  const edit = editorOf(skipping());
  expect(skipsOf(edit.document)).toEqual(['DataRowsToSkip="2"', 'HeaderRowsToSkip="1"']);
  edit.component(idOf(edit.document, 'Read')).setComponentProperty('skipRows', 5);
  expect(skipsOf(edit.document)).toEqual(['DataRowsToSkip="0"', 'HeaderRowsToSkip="5"']);
  expect(await rowsSkipped(edit.document, { DataRowsToSkip: 10 })).toBe(15);
});
