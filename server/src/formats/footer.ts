import { basename } from 'node:path';
import { type FooterShape, footerShapes, totalsLabel } from '@millrace/shared/components/files';
import { describedColumnSchema } from '@millrace/shared/metadata';
import { rowStreamOf } from '../rows/row-stream.ts';
import { UserError } from '../user-error.ts';
import type { FileFormat, FileRequest } from './file-format.ts';
import { type FileRecord, fieldName } from './records.ts';
import { typedRecords } from './typed-records.ts';

// A footer is skipped by its place alone. So that a file which lacks it does not lose a row, the package keeps how
// much like data the designed footer was, and a run refuses one that is more so.

interface Likeness {
  readonly record: FileRecord;
  readonly shape: Exclude<FooterShape, 'unknown'>;
}

const isTotalsLabel = new RegExp(`^${totalsLabel}$`, 'i');

const rankOf = (shape: FooterShape): number => footerShapes.indexOf(shape);

/** The one of a footer's records that is most like a data row. */
async function likestToData(
  { fields, layout, workbench }: FileRequest,
  footer: readonly FileRecord[],
): Promise<Likeness | undefined> {
  const rows = footer.map(({ values, fault, line }) => [...values, fault ?? null, String(line)]);
  const select = await workbench.receive(rowStreamOf(rows), [...fields.map((_, at) => fieldName(at)), 'fault', 'line']);
  const typed = await workbench.query(typedRecords(select, fields, layout));
  const likenesses = footer.map((record, index): Likeness => {
    const [, problem] = typed[index] ?? [];
    const texts = record.values.map((value) => value?.trim() ?? '');
    if (problem || texts.some((text) => isTotalsLabel.test(text))) return { record, shape: 'unlikeData' };
    return { record, shape: texts.includes('') ? 'partialRow' : 'fullRow' };
  });
  return likenesses.sort((a, b) => rankOf(b.shape) - rankOf(a.shape))[0];
}

/** Reads a file to its end, for the design. Undefined if it has no rows there. */
export async function footerShapeOf(format: FileFormat, request: FileRequest): Promise<FooterShape | undefined> {
  let footer: readonly FileRecord[] = [];
  await format.read({
    ...request,
    needsRaw: false,
    async stage() {},
    onSkipped({ kind, records = [] }) {
      if (kind === 'footer') footer = records;
    },
  });
  return footer.length > 0 ? (await likestToData(request, footer))?.shape : undefined;
}

/** Throws if the rows that were skipped as a footer seem to be data. With no design to go by, any that could be do. */
export async function checkFooter(request: FileRequest, footer: readonly FileRecord[]): Promise<void> {
  const { path, layout } = request;
  // These have the types that the output declares.
  const fields = describedColumnSchema.array().parse(layout.columns);
  const likest = await likestToData({ ...request, fields }, footer);
  const designed = footerShapes.find((shape) => shape === layout.footerShape) ?? 'unknown';
  if (!likest || rankOf(likest.shape) <= rankOf(designed === 'unknown' ? 'unlikeData' : designed)) return;

  const { line, raw } = likest.record;
  throw new UserError(
    `Line ${line} of ${basename(path)} reads as a data row, and not as a footer: ${raw.slice(0, 100)}. If the file has no footer, lower Rows to skip at the end. If this is its footer, set "Those rows look like" to a full data row (footerShape: 'fullRow'), or to one with gaps ('partialRow') if it always has them.`,
  );
}
