// Builds dist/: the command and a run's process with esbuild, and the designer with Vite.
// Usage: build.mjs [server|client]
import { readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build as bundle } from 'esbuild';
import { globSync } from 'tinyglobby';
import { build as buildClient } from 'vite';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const only = process.argv[2];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// Every command loads these, and one bundled file loads much faster than their many small ones.
const bundled = ['zod', 'immer'];

if (only !== 'client') {
  for (const stale of globSync('dist/*.js')) rmSync(stale);
  await bundle({
    entryPoints: { millrace: 'server/src/cli/main.ts', child: 'server/src/runs/child.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys(dependencies).filter((name) => !bundled.includes(name)),
  });
}
if (only !== 'server') await buildClient({ root: 'client', logLevel: 'warn' });
