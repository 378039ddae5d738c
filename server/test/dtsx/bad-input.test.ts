import { existsSync, readFileSync, statSync } from 'node:fs';
import { createEnvironment } from '@millrace/shared/analysis';
import { parsePackage, serialize } from '@millrace/shared/document';
import { exportPackage, importLimits, importPackage } from '@millrace/shared/dtsx';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { corpusFolder, packagesIn } from './corpus.ts';
import { orders, packageOf } from './fixtures.ts';
import { errorsOf, imported } from './round-trip.ts';

const attempt = (text) => importPackage(text, { name: 'Test' });
const encrypted = '<EncryptedData Salt="AA=="><CipherData><CipherValue>AAAA</CipherValue></CipherData></EncryptedData>';

it.each([
  ['an empty file', () => '', 'not-xml', /not XML/],
  ['JSON', () => '{"a": 1}', 'not-xml', /not XML/],
  ['half a package', () => orders.slice(0, 3000), 'not-xml', /cut off.*line \d+/],
  ['crossed tags', () => packageOf(['<a><b></a></b>']), 'not-xml', /damaged at line 2/],
  ['other XML', () => '<Project />', 'not-a-package', /holds <Project>/],
  ['format 2', () => packageOf([], { format: 2 }), 'old-format', /SSIS 2005.*Upgrade/],
  ['format 3', () => packageOf([], { format: 3 }), 'old-format', /SSIS 2008.*Upgrade/],
  ['a later format', () => packageOf([], { format: 9 }), 'newer-format', /format 9/],
  ['an encrypted file', () => encrypted, 'encrypted', /DontSaveSensitive/],
  ['an encrypted package', () => packageOf([encrypted], { ProtectionLevel: 3 }), 'encrypted', /DontSaveSensitive/],
  ['an entity', () => orders.replace('?>', '?><!DOCTYPE a [<!ENTITY e "text">]>'), 'entity', /DOCTYPE/],
  ['deep nesting', () => packageOf(['<a>'.repeat(importLimits.depth)]), 'too-deep', /200 deep/],
  ['too many elements', () => packageOf(['<a/>'.repeat(importLimits.elements)]), 'too-large', /500,000/],
  [
    'too many tasks',
    () => packageOf(['<DTS:Executable/>'.repeat(importLimits.tasksAndComponents)]),
    'too-large',
    /5,000 tasks/,
  ],
  [
    'a crowded flow',
    () => packageOf([`<components>${'<a/>'.repeat(501)}</components>`]),
    'too-large',
    /500 components/,
  ],
  [
    'too many columns',
    () => packageOf([`<inputColumns>${'<a/>'.repeat(5001)}</inputColumns>`]),
    'too-large',
    /5,000 columns/,
  ],
  ['too much text', () => ' '.repeat(importLimits.characters + 1), 'too-large', /50,000,000/],
])('refuses %s', (_, text, code, message) => {
  expect(attempt(text())).toEqual({ fault: { code, message: expect.stringMatching(message) } });
});

it('refuses to export kept XML that was damaged by hand', () => {
  const { document } = imported(orders);
  const damaged = JSON.parse(JSON.stringify(document).replace('</properties>', ''));
  expect(exportPackage(damaged, { name: 'Test', environment: createEnvironment() }).refusals).toHaveLength(1);
});

const strangeValues = [
  '',
  '-1',
  '0',
  '1',
  '2',
  '3',
  'True',
  'NaN',
  '1e999',
  '99999999999',
  'constructor',
  '__proto__',
  'Errors',
  'Package',
  '#{}',
  '#{Package}',
  '[',
  ' ',
];
const [values, tags] = [/(?<==")[^"]*(?=")|(?<=>)[^<>\s][^<>]*(?=<\/)/g, /<([\w:]+)[^<>]*(?:\/>|>[^<]*<\/\1>)/g];
const pick = (text, pattern, number) => {
  const all = [...text.matchAll(pattern)];
  return all[number % all.length] ?? Object.assign([''], { index: 0 });
};
const replaced = (text, { index, 0: found }, by) => text.slice(0, index) + by + text.slice(index + found.length);

/** Most keep the XML well-formed, since that is what reaches the readers. */
const mutations = [
  (text, a, b) => replaced(text, pick(text, values, a), strangeValues[b % strangeValues.length]),
  (text, a, b) => replaced(text, pick(text, values, a), pick(text, values, b)[0].replaceAll('"', '')),
  (text, a, b) => replaced(text, pick(text, /Package\\[^"}]*/g, a), pick(text, /Package\\[^"}]*/g, b)[0]),
  (text, a, b) => replaced(text, pick(text, /ClassID="[^"]*/g, a), `ClassID="Microsoft.${classes[b % classes.length]}`),
  (text, a) => replaced(text, pick(text, /\s[\w:]+="[^"]*"/g, a), ''),
  (text, a) => replaced(text, pick(text, tags, a), ''),
  (text, a) => replaced(text, pick(text, /<(input|output|component|path|DTS:Variable)\s.*?<\/\1>/gs, a), ''),
  (text, a) =>
    ((found) => replaced(text, found, found[0].repeat(2)))(
      pick(text, /<(input|output|component|\w+Column)\s[^>]*[^/]>.*?<\/\1>/gs, a),
    ),
  (text, a, b) => (a % 4 === 0 ? text.slice(0, b % text.length) : text),
];
const classes =
  `Aggregate Cache CharacterMap ConditionalSplit ExcelDestination ExcelSource FlatFileDestination FlatFileSource Lookup Merge
  MergeJoin Multicast OLEDBCommand OLEDBDestination Pivot RowSampling SCD Sort SQLServerDestination UnionAll UnPivot`.split(
    /\s+/,
  );

it('answers any mutation of a package with a fault, or with a document that loads, validates and exports', () => {
  const small = existsSync(corpusFolder) ? packagesIn(corpusFolder).filter((path) => statSync(path).size < 60_000) : [];
  const real = small.map((path) => readFileSync(path, 'utf8'));
  const step = fc.tuple(fc.constantFrom(...mutations), fc.noBias(fc.nat()), fc.noBias(fc.nat()));
  const originals = fc.oneof(fc.constant(0), fc.noBias(fc.nat(real.length)));
  let documents = 0;
  const property = fc.property(originals, fc.array(step, { minLength: 1, maxLength: 8 }), (original, steps) => {
    const result = attempt(steps.reduce((text, [mutate, a, b]) => mutate(text, a, b), real[original - 1] ?? orders));
    if (result.fault) return void expect(result.fault.message).toMatch(/\.$/);
    documents++;
    const loaded = parsePackage(serialize(result.document));
    expect(loaded.fault).toBeUndefined();
    errorsOf(loaded.document);
    const { text, refusals } = exportPackage(loaded.document, { name: 'Test', environment: createEnvironment() });
    expect(refusals ? undefined : attempt(text).fault).toBeUndefined();
  });
  const numRuns = Number(process.env.MUTATIONS ?? 150);
  fc.assert(property, { numRuns });
  expect(documents).toBeGreaterThan(numRuns / 2);
}, 600_000);
