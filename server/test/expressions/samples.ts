import { exactRange, familyOf, firstYear, fractionDigits } from '@millrace/shared/types';
import { typeNamed } from './evaluator.ts';

/** Every kind, and the extremes of its settings. */
export const sampleTypes = `BOOL I1 I2 I4 I8 UI1 UI2 UI4 UI8 R4 R8 CY DECIMAL,0 DECIMAL,28 NUMERIC,2,2 NUMERIC,10,2
  NUMERIC,38,0 NUMERIC,38,38 STR,3,1252 STR,40,932 STR,9,65001 WSTR,3 WSTR,40 WSTR TEXT,1252 NTEXT BYTES,4 BYTES,16 IMAGE GUID
  DATE DBDATE DBTIME DBTIME2,7 DBTIMESTAMP DBTIMESTAMP2,0 DBTIMESTAMP2,7 DBTIMESTAMPOFFSET,7 FILETIME`
  .split(/\s+/)
  .map(typeNamed);

export function decimalText(unscaled, scale) {
  const digits = (unscaled < 0n ? -unscaled : unscaled).toString().padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

const awkwardTexts = [
  '',
  ' ',
  '0',
  '-1',
  '1.5',
  "'%\\",
  '1e999',
  'true',
  '2024-02-29',
  '23:59:59.9999999',
  '0001-01-01 00:00:00 +14:00',
  '9'.repeat(40),
  'FF',
];

function textsOf({ length = Infinity, codePage }) {
  const foreign = { 1252: ['é€ß'], 932: ['あｱ'], 65001: ['😀é'] }[codePage] ?? ['😀é', '李ß\n'];
  return [...awkwardTexts, ...foreign].filter((text) => text.length <= length);
}

function valuesOf(type) {
  const lastTime = `23:59:59${fractionDigits(type) ? `.${'9'.repeat(fractionDigits(type))}` : ''}`;
  switch (familyOf(type)) {
    case 'boolean':
      return ['true', 'false'];
    case 'integer':
    case 'decimal': {
      const { min, max, scale } = exactRange(type);
      return [...new Set([min, max, 0n, 1n, 5n, min < 0n ? -1n : 2n, max / 2n + 1n])].map((value) =>
        decimalText(value, scale),
      );
    }
    case 'float': {
      const extremes =
        type.kind === 'DT_R4'
          ? ['3.4028235e+38', '1e-45', '-1234568000000000']
          : ['-1.7976931348623157e+308', '5e-324', '2147483647.6'];
      return ['0', '-1', '2.5', 'NaN', 'Infinity', '-Infinity', ...extremes];
    }
    case 'text':
      return textsOf(type);
    case 'binary':
      return ['', '00', '00D8', 'FFFFFFFF', '61'.repeat(type.length ?? 8)];
    case 'guid':
      return ['{FFFFFFFF-8B86-D011-B42D-00C04FC964FF}'];
    case 'date':
      return ['0001-01-01', '1969-12-31', '9999-12-31'];
    case 'time':
      return ['00:00:00', lastTime];
    default: {
      const ends = [`${String(firstYear(type)).padStart(4, '0')}-01-01 00:00:00`, `9999-12-31 ${lastTime}`];
      return type.kind === 'DT_DBTIMESTAMPOFFSET'
        ? [`${ends[0]} -14:00`, `${ends[1]} +14:00`, `${ends[1]} +00:00`]
        : ends;
    }
  }
}

/** The canonical values at the edges of a type, and NULL. */
export const edgeValues = (type) => [...valuesOf(type), null];
