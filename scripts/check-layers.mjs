// Fails if a folder of the server imports one that imports it, however indirectly.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';

process.chdir(fileURLToPath(new URL('../server/src', import.meta.url)));

/** The file formats and the engine are one layer. */
const layerOf = (folder) => (folder === 'formats' ? 'engine' : folder);

/** For each layer, those that it imports, each with a file that does. */
const imports = new Map();
for (const file of globSync('*/**/*.ts', { ignore: '**/*.test.ts' })) {
  const layer = layerOf(file.split('/')[0]);
  for (const [, specifier] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.\.\/[^']+)'/g)) {
    const [folder, ...rest] = posix.join(posix.dirname(file), specifier).split('/');
    if (rest.length > 0 && layerOf(folder) !== layer)
      imports.set(layer, (imports.get(layer) ?? new Map()).set(layerOf(folder), file));
  }
}

const sound = new Set();

function check(layer, above) {
  if (sound.has(layer)) return;
  if (above.includes(layer)) {
    const circle = [...above.slice(above.indexOf(layer)), layer];
    const steps = circle.slice(1).map((next, index) => `  ${imports.get(circle[index]).get(next)} imports ${next}`);
    console.error(['Folders of server/src import each other:', ...steps].join('\n'));
    process.exit(1);
  }
  for (const next of imports.get(layer)?.keys() ?? []) check(next, [...above, layer]);
  sound.add(layer);
}

for (const layer of imports.keys()) check(layer, []);
