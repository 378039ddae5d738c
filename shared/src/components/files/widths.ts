import type { ComponentView } from '../../analysis/component-view.ts';
import type { Report } from '../../analysis/diagnostic.ts';
import type { Side } from '../../document/index.ts';
import type { DescribedColumn } from '../../metadata/index.ts';
import { textWidth } from '../../types/index.ts';

/** A column's width in a fixed-width file: its own, or else that of its type's longest value, which may be infinite. */
export const widthOf = ({ properties, type }: DescribedColumn): number =>
  typeof properties?.width === 'number' ? properties.width : textWidth(type);

/** Every column of a fixed-width file needs an end, except a ragged one's last. */
export function checkWidths(view: ComponentView, side: Side, report: Report): void {
  const { format } = view.properties;
  const port = side === 'input' ? view.input('Input') : view.output('Output');
  const columns = format === 'delimited' ? [] : view.externalColumnsOf(port);
  for (const column of format === 'raggedRight' ? columns.slice(0, -1) : columns) {
    if (side === 'input' ? widthOf(column) < Infinity : column.properties?.width !== undefined) continue;
    report.error('no-width', `${column.name} needs a width, since the file has fixed widths.`, {
      at: { side, port: port.name, externalColumn: column.id },
    });
  }
}
