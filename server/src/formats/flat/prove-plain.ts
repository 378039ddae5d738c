import { readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';

export interface PlainShape {
  readonly delimiter: string;
  readonly qualifier: string;
  /** The lines before the first record. */
  readonly skip: number;
  /** For each value of a record, the pattern that it must match unless it is empty. Undefined allows any text. */
  readonly forms: readonly (string | undefined)[];
}

/** A regular expression for many more would be too large to compile. */
const mostValues = 500;
/** A larger window matches more slowly, and a record must fit in it. */
const windowSize = 2 ** 16;

/** Other delimiters could be part of a number, or mean something in a pattern. */
export const canProve = ({ delimiter, forms }: PlainShape): boolean =>
  /^[,;|\t]$/.test(delimiter) && forms.length <= mostValues && forms.some((form) => form !== undefined);

/** No text matches in two ways, or a record that fails would be tried in every combination. */
function recordPattern({ delimiter, qualifier: quote, forms }: PlainShape): string {
  const either = (bare: string, quoted: string): string => (quote ? `(?:${bare}|${quote}${quoted}${quote})` : bare);
  const text = either(`[^${delimiter}${quote}\\r\\n]*`, `[^${quote}]*(?:${quote}${quote}[^${quote}]*)*`);
  return forms.map((form) => (form === undefined ? text : `(?:${either(form, form)}|)`)).join(`[${delimiter}]`);
}

/**
 * Resolves, with the number of empty lines, if every record of a UTF-8 file has this shape. Only ASCII matters, so the
 * bytes are not decoded. A stream of them would take as long as the matching does.
 */
export async function provePlain(path: string, shape: PlainShape, signal: AbortSignal): Promise<number> {
  const preamble = new RegExp(`^(?:\\xEF\\xBB\\xBF)?(?:[^\\r\\n]*\\r?\\n){${shape.skip}}`);
  const lines = new RegExp(`(?:${recordPattern(shape)}\\r?\\n)+|(\\r?\\n)`, 'gy');
  let emptyLines = 0;
  const window = Buffer.alloc(windowSize);
  const file = await open(path);
  try {
    const { size } = await file.stat();
    for (let position = 0; position < size; await setImmediate()) {
      signal.throwIfAborted();
      const length = readSync(file.fd, window, { position });
      const isUnended = position + length >= size && window[length - 1] !== 10;
      const text = window.toString('latin1', 0, length) + (isUnended ? '\n' : '');
      let proven = position === 0 ? preamble.exec(text)?.[0].length : 0;
      if (proven !== undefined) {
        for (const [matched, emptyLine] of text.slice(proven).matchAll(lines)) {
          proven += matched.length;
          if (emptyLine) emptyLines++;
        }
      }
      if (!proven || length === 0) throw new Error('The CSV file has a value that is not plainly spelled.');
      position += proven;
    }
    return emptyLines;
  } finally {
    await file.close();
  }
}
