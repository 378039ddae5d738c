import { createHash } from 'node:crypto';

/** A short text that differs whenever the data does. */
export const digestOf = (data: unknown): string =>
  createHash('sha256').update(JSON.stringify(data)).digest('base64url').slice(0, 16);
