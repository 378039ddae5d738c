// Usage: tsx bench/designer.ts [model|browser]
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { measureBrowser } from './designer/browser.ts';
import { largeFlow } from './designer/flows.ts';
import { emptyFolder, inBench } from './measure.ts';

const [size, width] = [200, 200];
const only = process.argv[2];

/** The model is measured bundled, as it is shipped: tsx adds work to every closure and every import. */
async function bundledModel(): Promise<typeof import('./designer/model.ts')> {
  const outfile = join(emptyFolder('designer-model'), 'model.mjs');
  await build({
    entryPoints: [inBench('designer/model.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  return import(pathToFileURL(outfile).href);
}

console.log(`  A source of ${width} columns that feeds ${size} components; 95th percentiles`);
if (only !== 'model') await measureBrowser(largeFlow(size, width), width);
if (only !== 'browser') (await bundledModel()).measureModel(size, width);
