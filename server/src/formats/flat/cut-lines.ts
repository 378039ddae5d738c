import type { Value } from '@millrace/shared/types';
import type { FileRecord } from '../records.ts';
import { escapeRegExp } from '../text.ts';
import type { FlatLayout } from './layout.ts';

/** Divides one line into values, for the layouts that CSV parsers do not know. */
export type Cutter = (line: string) => Pick<FileRecord, 'values' | 'fault'>;

const plainValue = (text: string, { trimSpaces }: FlatLayout): Value => (trimSpaces ? text.trim() : text) || null;

export function cutByWidths(widths: readonly number[], layout: FlatLayout): Cutter {
  const total = widths.reduce((sum, width) => sum + width, 0);
  // Editors strip the last column's padding, so a row is short only when it does not reach that column.
  const least = widths.slice(0, -1).reduce((sum, width) => sum + width, 0);
  return (line) => {
    const characters = [...line];
    let start = 0;
    const values = widths.map((width) => {
      start += width;
      return plainValue(characters.slice(width === Infinity ? least : start - width, start).join(''), layout);
    });
    const isShort = characters.length < least && !layout.padShortRows && line.trim() !== '';
    const isLong = characters.slice(total).some((character) => character !== ' ');
    const fault = `The row has ${characters.length} characters, where the columns' widths need ${isShort ? `at least ${least}` : total}.`;
    return { values, fault: isShort || isLong ? fault : undefined };
  };
}

export function cutByDelimiters(delimiters: readonly string[], layout: FlatLayout): Cutter {
  const { qualifier } = layout;
  const mark = escapeRegExp(qualifier);
  const qualified = qualifier === '' ? '(?!)()' : `${mark}((?:(?!${mark}).|${mark}${mark})*)${mark}`;
  const patterns = [...delimiters.map(escapeRegExp), '$'].map(
    (delimiter) => new RegExp(`(?:${qualified}|(.*?))(${delimiter}|$)`, 'sy'),
  );
  return (line) => {
    const values: Value[] = [];
    let start = 0;
    for (const pattern of patterns) {
      pattern.lastIndex = start;
      const [, inner, plain = '', delimiter] = pattern.exec(line) ?? [];
      values.push(inner?.replaceAll(qualifier + qualifier, () => qualifier) ?? plainValue(plain, layout));
      if (!delimiter) break;
      start = pattern.lastIndex;
    }
    return { values };
  };
}
