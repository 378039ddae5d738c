import * as z from 'zod';
import type { Report } from '../../../analysis/diagnostic.ts';
import {
  type Id,
  type Input,
  lineageIdOf,
  type Output,
  type Part,
  type PartSettings,
  pairByName,
  remembered,
  similarName,
} from '../../../document/index.ts';
import type { ComponentEditor, InputEditor, OutputEditor } from '../../../editing/index.ts';
import { refuse } from '../../../editing/refusal.ts';
import { field } from '../../../fields/index.ts';
import type { SortKey } from '../../../types/index.ts';
import type { Cell, Grid, GridRow } from '../../worksheet.ts';
import { type Cells, columnOptions, labelOptions } from './cells.ts';
import { columnAt, columnsAt, copyOf, isText, type View } from './columns.ts';
import { comparison, configure, settingsOf } from './settings.ts';

export const keySettings = z.object({
  keyPosition: field(z.int().optional(), { label: 'Key position', help: '1, 2, 3… and negative for descending.' }),
  comparison,
});

interface Key extends SortKey {
  /** Keys of two inputs that have the same position are a pair. */
  readonly position: number;
  readonly settings: PartSettings & { readonly name: string };
}

type Port = Input | Output;

const portOf = (view: View, { side, port }: Part): Port => (side === 'input' ? view.input(port) : view.output(port));

export const keysOf = remembered(({ columns }: Port): readonly Key[] =>
  columns
    .filter(({ properties }) => properties)
    .flatMap((settings): Key[] => {
      const { keyPosition = 0, comparison } = settingsOf(keySettings, settings);
      const key = { column: lineageIdOf(settings), descending: keyPosition < 0, comparison };
      return keyPosition === 0 ? [] : [{ ...key, position: Math.abs(keyPosition), settings }];
    })
    .sort((a, b) => a.position - b.position),
);

export const sortKeyOf = ({ column, descending, comparison }: SortKey): SortKey => ({
  column,
  descending: Boolean(descending),
  ...(comparison && { comparison }),
});

/** An input's keys as `Output` has them, up to the first that is not passed on in its own type. */
export function keysPassedOn(view: View, input: string): SortKey[] {
  const passed: SortKey[] = [];
  for (const key of keysOf(view.input(input))) {
    const copy = copyOf(view.output('Output'), input, key.column);
    if (!copy || (copy.type && isText({ type: copy.type }) !== isText(view.sourcesOf(copy)[0]))) break;
    passed.push(sortKeyOf({ ...key, column: copy.id }));
  }
  return passed;
}

export function setKey(port: InputEditor | OutputEditor, position: number, key: SortKey): void {
  const keyPosition = key.descending ? -position : position;
  configure(port, key.column, { keyPosition, comparison: key.comparison && { ...key.comparison } });
}

const clearKey = (port: InputEditor | OutputEditor, id: Id): void =>
  configure(port, id, { keyPosition: undefined, comparison: undefined });

/** `region, year ↓` */
export const describeKeys = (view: View, port: Part): string =>
  keysOf(portOf(view, port))
    .map(({ column, descending, settings }) => {
      const { name } = columnAt(view, { ...port, column }) ?? settings;
      return descending ? `${name} ↓` : name;
    })
    .join(', ');

export function checkKeys(view: View, report: Report, port: Part, whenNone?: string): void {
  const keys = keysOf(portOf(view, port));
  if (keys.length === 0 && whenNone) report.error('no-keys', whenNone, { at: port });
  for (const [index, { position, column, settings }] of keys.entries()) {
    const before = keys[index - 1];
    if (before?.position !== position) continue;
    const message = `${before.settings.name} and ${settings.name} are both key ${position}. Give one another position.`;
    report.error('key-position-taken', message, { at: { ...port, column } });
  }
}

const keyAt = (port: Port, position: number): Key | undefined => keysOf(port).find((key) => key.position === position);

function chooseKey(port: InputEditor | OutputEditor, position: number, column: Id): void {
  const twin = keysOf(port.value).find((key) => key.column === column && key.position !== position);
  if (twin) refuse(`${twin.settings.name} is already a key.`);
  const replaced = keyAt(port.value, position);
  if (replaced) clearKey(port, replaced.column);
  setKey(port, position, { ...replaced, column });
}

function swapKeys(port: InputEditor | OutputEditor, first: number, second: number): void {
  const [a, b] = [keyAt(port.value, first), keyAt(port.value, second)];
  if (a) setKey(port, second, a);
  if (b) setKey(port, first, b);
}

/** The new key is the chosen column, and in any other port the column of a like name. */
function addKey(view: View, component: ComponentEditor, [first, ...others]: KeyPorts, position: number, id: Id): void {
  chooseKey(component.port(first.side, first.port), position, id);
  const chosen = columnsAt(view, first).columns.filter((column) => column.id === id);
  for (const other of others) {
    const port = component.port(other.side, other.port);
    const free = columnsAt(view, other).columns.filter(
      ({ id }) => !keysOf(port.value).some((key) => key.column === id),
    );
    for (const partner of pairByName(chosen, free, similarName).values()) chooseKey(port, position, partner.id);
  }
}

type KeyPorts = readonly [Part, ...Part[]];

const directions = labelOptions({ ascending: 'Ascending', descending: 'Descending' });

function ruleCells(cells: Cells, part: Part, key: Key | undefined): (Cell | undefined)[] {
  if (!key) return [undefined, undefined];
  const place = { ...part, column: key.column };
  return [
    cells.choice(key.descending ? 'descending' : 'ascending', directions, (component, direction) =>
      setKey(component.port(part.side, part.port), key.position, { ...key, descending: direction === 'descending' }),
    ),
    isText(columnAt(cells.view, place)) ? cells.setting(place, key.settings, 'comparison') : undefined,
  ];
}

/** A row for each key, with its column in each of the ports. The first port holds the order and the comparison. */
export function keyGrid(cells: Cells, ports: KeyPorts, text: Pick<Grid, 'title' | 'help'>): Grid {
  const { view } = cells;
  const positions = [...new Set(ports.flatMap((part) => keysOf(portOf(view, part)).map((key) => key.position)))];
  const inEachPort = (change: (port: InputEditor | OutputEditor) => void): GridRow['remove'] =>
    cells.command((component) => ports.map(({ side, port }) => change(component.port(side, port))));
  const picker = (part: Part, position: number): Cell => {
    const key = keyAt(portOf(view, part), position);
    return cells.choice(
      key?.column ?? '',
      columnOptions(columnsAt(view, part).columns),
      (component, id) => chooseKey(component.port(part.side, part.port), position, id),
      key
        ? { place: { ...part, column: key.column }, placeholder: `${key.settings.name} (missing)` }
        : { placeholder: 'Choose a column' },
    );
  };
  const rows = positions
    .sort((a, b) => a - b)
    .map((position, index): GridRow => {
      const swapWith = (other: number | undefined): GridRow['moveUp'] =>
        other === undefined ? undefined : inEachPort((port) => swapKeys(port, position, other));
      const leading = keyAt(portOf(view, ports[0]), position);
      return {
        key: String(position),
        cells: [...ports.map((part) => picker(part, position)), ...ruleCells(cells, ports[0], leading)],
        moveUp: swapWith(positions[index - 1]),
        moveDown: swapWith(positions[index + 1]),
        remove: inEachPort((port) => {
          const key = keyAt(port.value, position);
          if (key) clearKey(port, key.column);
        }),
      };
    });
  const add = cells.choice(
    '',
    columnOptions(columnsAt(view, ports[0]).columns),
    (component, id) => addKey(view, component, ports, Math.max(0, ...positions) + 1, id),
    { placeholder: 'Add a key' },
  );
  const headings = ports.length > 1 ? ports.map(({ port }) => port) : ['Column'];
  return { ...text, headings: [...headings, 'Order', 'Comparison'], rows, actions: [add] };
}
