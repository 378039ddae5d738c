// Stands in for Sucrase in the server's bundle, so that only a package with a script waits for it to load.
import { createRequire } from 'node:module';

const load = createRequire(import.meta.url);

export const transform = (source, options) => load('sucrase').transform(source, options);
