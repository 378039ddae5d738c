import type { Id, PackageDocument } from '@millrace/shared/document';
import type { ComponentEditor } from '@millrace/shared/editing';
import { columnStep, rowStep } from '@millrace/shared/layout';
import { type DataType, dt } from '@millrace/shared/types';
import { Flow } from '../../shared/test/flow.ts';

const columnTypes: readonly [sql: string, type: DataType][] = [
  ['BIGINT', dt('DT_I8')],
  ['VARCHAR(50)', dt('DT_WSTR', 50)],
  ['DECIMAL(10,2)', dt('DT_NUMERIC', 10, 2)],
  ['DATE', dt('DT_DBDATE')],
];

const columnsOf = (width: number): [name: string, sql: string, type: DataType][] =>
  Array.from({ length: width }, (_, index) => [
    `c${index}`,
    ...(columnTypes[index % columnTypes.length] as [string, DataType]),
  ]);

export const typesOf = (width: number): Record<string, DataType> =>
  Object.fromEntries(columnsOf(width).map(([name, , type]) => [name, type]));

/** Makes the SQLite tables that a package's sources and destinations name. */
export const tablesFor = (document: PackageDocument, width: number): string =>
  Object.values(document.tasks)
    .flatMap(({ components }) => Object.values(components))
    .filter(({ connection }) => connection)
    .map(({ name }) => `CREATE TABLE "${name}" (${columnsOf(width).map(([column, sql]) => `${column} ${sql}`)});`)
    .join('\n');

function load(flow: Flow, from: ComponentEditor, name: string, width: number): ComponentEditor {
  const destination = flow.table('destination', name, typesOf(width));
  flow.attach(from, destination);
  destination.input('Input').autoMap();
  return destination;
}

function replace(flow: Flow, from: ComponentEditor, name: string, expression: string): ComponentEditor {
  const derived = flow.after(from, 'derivedColumn');
  const id = flow.column(derived, name);
  derived.input('Input').setUsageType(id, 'readWrite');
  derived.input('Input').setExpression(expression, id);
  return derived;
}

/** Six transforms in a line, and a branch of four that ends in a table with every column mapped. */
function addStretch(
  flow: Flow,
  from: ComponentEditor,
  index: number,
  width: number,
): [ComponentEditor[], ComponentEditor[]] {
  const trimmed = replace(flow, from, 'c1', 'UPPER(TRIM(c1))');
  const split = flow.after(trimmed, 'conditionalSplit');
  const [otherwise] = split.outputs;
  split.addOutput('Negative', { synchronousWith: 'Input' }).setExpression('c0 < 0 && !ISNULL(c3)');
  const sort = flow.after(split, 'sort', { output: otherwise?.name });
  sort.input('Input').setColumnProperty(flow.column(sort, 'c0'), 'keyPosition', 1);
  const doubled = replace(flow, sort, 'c4', 'c4 + c8');
  const union = flow.after(doubled, 'unionAll');
  const multicast = flow.after(union, 'multicast');

  const priced = flow.after(multicast, 'derivedColumn');
  priced.output('Output').addColumn({ name: 'amount', expression: 'c2 * c6' });
  const converted = flow.after(priced, 'dataConversion');
  converted
    .output('Output')
    .addColumn({ name: 'label', type: dt('DT_WSTR', 30), sources: { Input: flow.column(converted, 'c0') } });
  const filled = replace(flow, converted, 'c5', 'ISNULL(c5) ? "none" : c5');
  return [
    [trimmed, split, sort, doubled, union, multicast],
    [priced, converted, filled, load(flow, filled, `Target ${index}`, width)],
  ];
}

export interface LargeFlow {
  readonly document: PackageDocument;
  readonly flowId: Id;
  readonly sourceId: Id;
}

/** One source that feeds all the rest: `size` further components, in stretches of ten. */
export function largeFlow(size: number, width: number): LargeFlow {
  const flow = new Flow();
  const source = flow.table('source', 'Source', typesOf(width));
  flow.edit.place(source.id, { x: 0, y: -rowStep });
  let last = source;
  for (let index = 0; index < size / 10; index++) {
    const [line, branch] = addStretch(flow, last, index, width);
    const [left, top] = [Math.floor(index / 3) * 2 * columnStep, (index % 3) * 6 * rowStep];
    for (const [row, { id }] of line.entries()) flow.edit.place(id, { x: left, y: top + row * rowStep });
    for (const [row, { id }] of branch.entries())
      flow.edit.place(id, { x: left + columnStep, y: top + (5 - row) * rowStep });
    last = line.at(-1) ?? last;
  }
  return { document: flow.document, flowId: flow.id, sourceId: source.id };
}

/** One table copied into another. */
export function wideFlow(width: number): PackageDocument {
  const flow = new Flow();
  load(flow, flow.table('source', 'Wide source', typesOf(width)), 'Wide target', width);
  return flow.document;
}
