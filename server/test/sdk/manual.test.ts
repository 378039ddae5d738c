import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { format } from 'node:util';
import { parsePackage } from '@millrace/shared/document';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { validateFile } from '../../src/metadata/validate-files.ts';
import { writeSampleWorkspace } from '../../src/workspace/sample.ts';
import { examples } from './examples.ts';

const home = process.cwd();
const sdk = JSON.stringify(join(import.meta.dirname, '../../src/sdk/index.ts'));
let folder: string;

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'millrace-sdk-'));
  await writeSampleWorkspace(folder);
  process.chdir(folder);
});

afterEach(() => {
  process.chdir(home);
  rmSync(folder, { recursive: true, force: true });
});

test.each(examples)('$heading', async ({ code, printed }) => {
  const lines = [];
  vi.spyOn(console, 'log').mockImplementation((...values) => lines.push(format(...values)));
  writeFileSync('example.ts', code.replace("'millrace'", sdk));
  await import(join(folder, 'example.ts'));
  expect(lines).toEqual(printed);

  const saved = (/save\('(.+?)'/.exec(code) ?? /createPackage\('(.+?)'/.exec(code))[1];
  const { tasks, layout } = parsePackage(readFileSync(saved, 'utf8')).document;
  for (const { components } of Object.values(tasks)) {
    const places = Object.keys(components).map((id) => `${layout[id].x} ${layout[id].y}`);
    expect(new Set(places).size).toBe(places.length);
  }
  const codes = (await validateFile(saved)).map((finding) => finding.code);
  expect(codes).toEqual(code.includes('defineComponent') ? ['unknown-component'] : []);
});
