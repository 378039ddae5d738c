import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { UserError } from './user-error.ts';

/** A script or settings file: in UTF-8 or, as Windows tools save it, in UTF-16 with a byte-order mark. */
export function decodeUnicode(bytes: Uint8Array, fileName: string): string {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Told below, together with UTF-16 that has no mark, which passes for UTF-8 that is full of NULs.
  }
  throw new UserError(`${fileName} is not UTF-8 text, or UTF-16 with a byte-order mark. Save it as UTF-8.`);
}
