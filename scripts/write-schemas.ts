// Writes schema/ from the model's own schemas. Usage: npm run schema
import { writeFileSync } from 'node:fs';
import { jsonSchemas } from './json-schemas.ts';

for (const [name, text] of Object.entries(jsonSchemas))
  writeFileSync(new URL(`../schema/${name}`, import.meta.url), text);
