import { relative, sep } from 'node:path';

/** The way from one absolute path to another, with forward slashes on every system, as packages and the API spell it. */
export const portablePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, '/');
