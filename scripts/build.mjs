// Builds dist/: the command, a run's process and the SDK with esbuild, the SDK's types, and the designer with Vite.
// Usage: build.mjs [server|client]
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build as bundle } from 'esbuild';
import { globSync } from 'tinyglobby';
import { tsImport } from 'tsx/esm/api';
import { build as buildClient } from 'vite';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const only = process.argv[2];
const licenses = 'third-party-licenses.md';

/** What bundled CommonJS libraries expect to find. */
const commonJs = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url), __filename = import.meta.filename;`;

/**
 * Only `dependencies` are installed: native code, WebAssembly, drivers, and large libraries that few runs need. The
 * rest loads much faster bundled.
 */
async function buildEntries(entryPoints) {
  const { metafile } = await bundle({
    entryPoints,
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
    alias: { sucrase: './scripts/sucrase-on-demand.mjs' },
    banner: { js: commonJs },
    minifyWhitespace: true,
    minifySyntax: true,
    // Node prints the line at which an uncaught error was thrown.
    lineLimit: 200,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

async function buildServer() {
  for (const stale of globSync('dist/*.js')) rmSync(stale);
  const inputs = [
    ...(await buildEntries({ millrace: 'server/src/cli/main.ts', sdk: 'server/src/sdk/index.ts' })),
    // Apart from the commands, it is split into half as many files, and every run waits for them to load.
    ...(await buildEntries({ child: 'server/src/jobs/child.ts' })),
  ];
  const folders = inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const notices = [...new Set(folders)]
    .flatMap((cwd) => globSync('licen[cs]e*', { cwd, caseSensitiveMatch: false, absolute: true }))
    .map((file) => `## ${basename(dirname(file))}\n\n${readFileSync(file, 'utf8')}`);
  writeFileSync(join('dist', licenses), notices.join('\n'));
}

/** The SDK's contract imports nothing else, so its declarations stand alone. The kinds' come from their schemas. */
async function buildTypes() {
  rmSync('dist/types', { recursive: true, force: true });
  const compiler = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');
  execFileSync(process.execPath, [compiler, '-p', 'server/tsconfig.sdk.json'], { stdio: 'inherit' });
  const { kindDeclarations } = await tsImport('./sdk-types.ts', import.meta.url);
  appendFileSync('dist/types/contract/kinds.d.ts', kindDeclarations);
}

if (only !== 'client') {
  await buildServer();
  await buildTypes();
}
if (only !== 'server')
  await buildClient({ root: 'client', logLevel: 'warn', build: { license: { fileName: licenses } } });
