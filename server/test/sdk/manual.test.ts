import { readFileSync } from 'node:fs';
import { parsePackage } from '@millrace/shared/document';
import { expect, test } from 'vitest';
import { validateFile } from '../../src/preflight/validate-files.ts';
import { examples, runExample } from './examples.ts';

test.each(examples)('$heading', async ({ code, printed }) => {
  expect(await runExample(code)).toEqual(printed);

  const saved = (/save\('(.+?)'/.exec(code) ?? /createPackage\('(.+?)'/.exec(code))[1];
  const { tasks, layout } = parsePackage(readFileSync(saved, 'utf8')).document;
  for (const { components } of Object.values(tasks)) {
    const places = Object.keys(components).map((id) => `${layout[id].x} ${layout[id].y}`);
    expect(new Set(places).size).toBe(places.length);
  }
  const codes = (await validateFile(saved)).map((finding) => finding.code);
  expect(codes).toEqual(code.includes('defineComponent') ? ['unknown-component'] : []);
});
