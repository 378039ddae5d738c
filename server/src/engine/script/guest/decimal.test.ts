import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { defineDecimal } from './decimal.ts';

const Decimal = defineDecimal();
const decimals = fc
  .tuple(fc.bigInt(-(10n ** 38n), 10n ** 38n), fc.nat(20))
  .map(([units, scale]) => new Decimal(units, scale));

describe('Decimal', () => {
  it.each([
    ['-.5', '-0.5'],
    ['+1.50', '1.50'],
    [1e-7, '0.0000001'],
    ['1.5e3', '1500'],
    [0.1, '0.1'],
    [-3n, '-3'],
  ])('reads %s as %s', (given, text) => expect(`${Decimal.from(given)}`).toBe(text));

  it.each(['', '.', '1,5', '0x10', ' 1', Number.NaN, 2 ** 53, null, true])('refuses %j', (given) => {
    expect(() => Decimal.from(given)).toThrow(/not a decimal number|too large to be exact/);
  });

  it.each([
    ['halfUp', ['0.13', '-0.13', '0.14', '0.00']],
    ['halfEven', ['0.12', '-0.12', '0.14', '0.00']],
    ['down', ['0.12', '-0.12', '0.13', '0.00']],
  ])('rounds %s', (rounding, expected) => {
    const rounded = ['0.125', '-0.125', '0.135', '-0.004'].map((text) => `${Decimal.from(text).round(2, rounding)}`);
    expect(rounded).toEqual(expected);
  });

  it('divides to the places that are asked for', () => {
    expect(`${Decimal.from('2.00').dividedBy('-0.3', 4)}`).toBe('-6.6667');
    expect(() => Decimal.from(1).dividedBy(0, 2)).toThrow(/zero/);
    expect(() => Decimal.from(1).dividedBy(3)).toThrow(/decimal places/);
  });

  it('undoes each operation with its inverse, and orders by value', () => {
    fc.assert(
      fc.property(decimals, decimals, (a, b) => {
        expect(`${Decimal.from(`${a}`)}`).toBe(`${a}`);
        expect(a.plus(b).minus(b).equals(a)).toBe(true);
        expect(b.equals(0) || a.times(b).dividedBy(b, 20).equals(a)).toBe(true);
        expect(a.plus(b.abs()).lessThan(a)).toBe(false);
        expect(a.plus(b).greaterThan(a)).toBe(b.greaterThan(0));
      }),
    );
  });
});
