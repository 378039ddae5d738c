import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith, hasRealPackages, realPackages } from './files.ts';

const project = join(
  realPackages,
  'PacktPublishing__Hands-On-Data-Science-with-SQL-Server-2017/Chapter08-DataTransformationsSSIS',
);

/** Within one key the order is free, so the rows are sorted below the header. */
function linesOf(text) {
  const [header, ...rows] = text
    .replace(/^\ufeff/, '')
    .split(/\r?\n/)
    .filter(Boolean);
  return [header, ...rows.sort()];
}

function expectSavedRows(folder, file) {
  const connections = {
    CategoriesFile: join(project, 'Categories.csv'),
    ProductsFile: join(project, 'Products.csv'),
    ProductsWithCategoriesFile: 'result.csv',
  };
  const flags = Object.entries(connections).flatMap(([name, path]) => ['--connection', `${name}=${path}`]);
  const { status, stderr } = folder.millrace('run', file, ...flags);
  expect(status, stderr).toBe(0);
  const saved = readFileSync(join(project, 'expected-ProductsWithCategories.csv'), 'utf8');
  expect(linesOf(folder.read('result.csv', 'utf16le'))).toEqual(linesOf(saved));
}

describe.skipIf(!hasRealPackages)("ProductTransformations.dtsx gives its author's saved rows", () => {
  it('when it is run as it is', () => {
    // A copy, since a run keeps its history beside the package.
    const file = 'ProductTransformations.dtsx';
    expectSavedRows(folderWith({ [file]: readFileSync(join(project, file)) }), file);
  });

  it('once it is imported', () => {
    const folder = folderWith();
    const { stdout } = folder.millrace('import', project, '--out', 'out', '--json');
    const [{ file, dataFlows, report }] = JSON.parse(stdout).packages;
    expect(dataFlows).toEqual([{ name: 'Products Transforms', unsupported: [] }]);
    expect(report.map(({ code }) => code)).toEqual(['windows-path', 'windows-path', 'windows-path']);
    expectSavedRows(folder, file);
  });
});
