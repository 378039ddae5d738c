import { dt, formatType } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { describeType, nativeTypeOf } from './types.ts';

const described = (name, settings = {}) => describeType({ name, maxLength: 0, precision: 0, scale: 0, ...settings });

test.each([
  ['tinyint', {}, 'DT_UI1', 'tinyint'],
  ['money', { precision: 19, scale: 4 }, 'DT_CY', 'money'],
  ['decimal', { precision: 38, scale: 30 }, 'DT_NUMERIC(38,30)', 'decimal(38,30)'],
  ['nvarchar', { maxLength: 100 }, 'DT_WSTR(50)', 'nvarchar(50)'],
  ['nvarchar', { maxLength: -1 }, 'DT_WSTR(max)', 'nvarchar(max)'],
  ['varchar', { maxLength: 10, codePage: 932 }, 'DT_STR(10,932)', 'varchar(10)'],
  ['varchar', { maxLength: -1, codePage: 65001 }, 'DT_TEXT(65001)', 'varchar(max)'],
  ['text', { maxLength: 16, codePage: 1252 }, 'DT_TEXT(1252)', 'text'],
  ['varbinary', { maxLength: -1 }, 'DT_IMAGE', 'varbinary(max)'],
  ['datetimeoffset', { scale: 3 }, 'DT_DBTIMESTAMPOFFSET(3)', 'datetimeoffset(3)'],
  ['geography', { maxLength: -1, isClr: true }, 'DT_IMAGE', 'geography'],
  ['hierarchyid', { maxLength: 892, isClr: true }, 'DT_BYTES(892)', 'hierarchyid'],
])('%s %j is %s', (name, settings, type, nativeType) => {
  const column = described(name, settings);
  expect([formatType(column.type), column.nativeType]).toEqual([type, nativeType]);
});

test('a rowversion is never written, and a type with no match is text with a note', () => {
  expect(described('timestamp')).toMatchObject({ type: dt('DT_BYTES', 8), computed: true });
  expect(described('vector').note).toContain('as text');
});

test.each([
  [dt('DT_UI8'), 'decimal(20,0)'],
  [dt('DT_DECIMAL', 4), 'decimal(29,4)'],
  [dt('DT_STR', 20, 1252), 'varchar(20)'],
  [dt('DT_STR', 20, 1251), 'nvarchar(20)'],
  [dt('DT_STR', 8000, 65001), 'nvarchar(max)'],
  [dt('DT_DBTIMESTAMP'), 'datetime2(3)'],
])('%j is held by %s', (type, native) => {
  expect(nativeTypeOf(type)).toBe(native);
});
