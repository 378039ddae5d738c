import { describe, expect, test } from 'vitest';
import { commonType, dt, fit, formatType, typeFault, typeKinds, unboundedText } from './index.ts';

describe('settings', () => {
  test('there are 29 kinds, and each starts with valid settings', () => {
    expect(typeKinds).toHaveLength(29);
    expect(typeKinds.map((kind) => typeFault(dt(kind))).filter(Boolean)).toEqual([]);
  });

  test.each([
    dt('DT_STR', 8000, 1252),
    dt('DT_WSTR', 4000),
    dt('DT_NUMERIC', 18, 0),
    dt('DT_NUMERIC', 5, 5),
    dt('DT_NUMERIC', 38, 30),
    dt('DT_DECIMAL', 0),
    dt('DT_DBTIME2', 0),
    unboundedText,
    { kind: 'DT_I4', length: 0, precision: 0, scale: 0, codePage: 0 },
  ])('%j is accepted', (type) => expect(typeFault(type)).toBeUndefined());

  test.each([
    [dt('DT_WSTR', 4001), 'length from 1 to 4000'],
    [dt('DT_WSTR', 0), 'length from 1 to 4000'],
    [dt('DT_WSTR', 1.5), 'length from 1 to 4000'],
    [dt('DT_STR', 10, 0), 'known code page'],
    [{ kind: 'DT_TEXT' }, 'known code page'],
    [dt('DT_BYTES', 8001), 'length from 1 to 8000'],
    [dt('DT_NUMERIC', 39, 0), 'precision from 1 to 38'],
    [dt('DT_NUMERIC', 5, 6), 'above its precision'],
    [dt('DT_DECIMAL', 29), 'scale from 0 to 28'],
    [{ kind: 'DT_DECIMAL', precision: 10, scale: 2 }, 'takes no precision'],
    [{ kind: 'DT_CY', scale: 4 }, 'takes no scale'],
    [{ kind: 'DT_WSTR', length: 5, codePage: 1252 }, 'takes no code page'],
    [dt('DT_DBTIMESTAMP2', 8), 'scale from 0 to 7'],
  ])('%j is refused: %s', (type, reason) => expect(typeFault(type)).toContain(reason));
});

describe('fit', () => {
  const cases = [
    [dt('DT_I2'), dt('DT_I4'), 'safe'],
    [dt('DT_I4'), dt('DT_NUMERIC', 12, 2), 'safe'],
    [dt('DT_I4'), dt('DT_R8'), 'safe'],
    [dt('DT_I4'), dt('DT_WSTR', 11), 'safe'],
    [dt('DT_NUMERIC', 9, 0), dt('DT_I4'), 'safe'],
    [dt('DT_STR', 20, 1252), dt('DT_WSTR', 20), 'safe'],
    [dt('DT_WSTR', 4000), unboundedText, 'safe'],
    [dt('DT_DBDATE'), dt('DT_DBTIMESTAMP2', 0), 'safe'],
    [dt('DT_I1'), dt('DT_UI8'), 'checked'],
    [dt('DT_I8'), dt('DT_R8'), 'checked'],
    [dt('DT_NUMERIC', 18, 0), dt('DT_I4'), 'checked'],
    [dt('DT_NUMERIC', 10, 4), dt('DT_NUMERIC', 10, 2), 'checked'],
    [dt('DT_WSTR', 80), dt('DT_WSTR', 50), 'checked'],
    [unboundedText, dt('DT_WSTR', 4000), 'checked'],
    [dt('DT_WSTR', 20), dt('DT_STR', 20, 1252), 'checked'],
    [dt('DT_WSTR', 20), dt('DT_STR', 20, 65001), 'checked'],
    [dt('DT_WSTR', 20), dt('DT_I4'), 'checked'],
    [dt('DT_WSTR', 20), dt('DT_DBDATE'), 'checked'],
    [dt('DT_DBTIMESTAMP2', 7), dt('DT_DBTIMESTAMP'), 'checked'],
    [dt('DT_NUMERIC', 10, 2), dt('DT_I8'), 'incompatible'],
    [dt('DT_CY'), dt('DT_I8'), 'incompatible'],
    [dt('DT_R8'), dt('DT_NUMERIC', 9, 2), 'incompatible'],
    [dt('DT_DBTIMESTAMP'), dt('DT_DBDATE'), 'incompatible'],
    [dt('DT_DBTIMESTAMPOFFSET', 7), dt('DT_DBTIMESTAMP2', 7), 'incompatible'],
    [dt('DT_DBDATE'), dt('DT_I4'), 'incompatible'],
    [dt('DT_IMAGE'), unboundedText, 'incompatible'],
  ];
  test.each(cases.map(([from, to, level]) => [formatType(from), formatType(to), level, from, to]))(
    '%s into %s is %s',
    (_from, _to, level, from, to) => expect(fit(from, to).level).toBe(level),
  );
});

test('a common type holds both, and never turns a number into text', () => {
  expect(commonType(dt('DT_WSTR', 10), dt('DT_STR', 30, 1252))).toEqual(dt('DT_WSTR', 30));
  expect(commonType(dt('DT_WSTR', 10), dt('DT_STR', 8000, 1252))).toEqual(unboundedText);
  expect(commonType(dt('DT_UI4'), dt('DT_I2'))).toEqual(dt('DT_I8'));
  expect(commonType(dt('DT_I4'), dt('DT_NUMERIC', 5, 2))).toEqual(dt('DT_NUMERIC', 12, 2));
  expect(commonType(dt('DT_DBDATE'), dt('DT_DBTIMESTAMP'))).toEqual(dt('DT_DBTIMESTAMP2', 3));
  expect(commonType(dt('DT_I4'), dt('DT_WSTR', 50))).toBeUndefined();
  expect(commonType(dt('DT_NUMERIC', 38, 0), dt('DT_NUMERIC', 38, 2))).toBeUndefined();
});
