import { fileURLToPath } from 'node:url';

/** The folder that holds `dist` and `examples`. This file runs from `server/src`, or bundled from `dist`. */
export const installationFolder: string = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../..' : '..', import.meta.url),
);
