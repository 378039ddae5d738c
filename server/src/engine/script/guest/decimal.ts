export type DecimalClass = ReturnType<typeof defineDecimal>;

/** The `Decimal` that scripts use: a whole number of units, each 10^-scale. It runs inside the sandbox. */
export function defineDecimal() {
  const powers: bigint[] = [];
  const tenTo = (exponent: number): bigint => (powers[exponent] ??= 10n ** BigInt(exponent));
  const magnitude = (units: bigint): bigint => (units < 0n ? -units : units);

  function divide(dividend: bigint, divisor: bigint, rounding: string): bigint {
    if (!['halfUp', 'halfEven', 'down'].includes(rounding))
      throw new RangeError(`There is no rounding "${rounding}". Use halfUp, halfEven or down.`);
    const quotient = dividend / divisor;
    const pastHalf = 2n * magnitude(dividend % divisor) - magnitude(divisor);
    const staysEven = pastHalf === 0n && rounding === 'halfEven' && quotient % 2n === 0n;
    if (rounding === 'down' || pastHalf < 0n || staysEven) return quotient;
    return quotient + (dividend < 0n === divisor < 0n ? 1n : -1n);
  }

  return class Decimal {
    readonly #units: bigint;
    readonly #scale: number;

    constructor(units: bigint, scale: number) {
      if (typeof units !== 'bigint') throw new TypeError('Make a Decimal with Decimal.from(value).');
      this.#units = units;
      this.#scale = scale;
    }

    static from(value: unknown): Decimal {
      if (value instanceof Decimal) return value;
      if (typeof value === 'bigint' || Number.isSafeInteger(value)) return new Decimal(BigInt(value as number), 0);
      if (Number.isInteger(value))
        throw new RangeError(`The number ${value} is too large to be exact. Write it as text or as a bigint.`);
      const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
      const parts = /^([+-]?(?=\.?\d)\d*)\.?(\d*)(?:e([+-]?\d{1,3}))?$/i.exec(text);
      if (!parts) throw new TypeError(`${typeof value === 'string' ? `"${value}"` : value} is not a decimal number.`);
      const [, whole, fraction = '', exponent = 0] = parts;
      const [units, scale] = [BigInt(`${whole}${fraction}`), fraction.length - Number(exponent)];
      return scale < 0 ? new Decimal(units * tenTo(-scale), 0) : new Decimal(units, scale);
    }

    plus(other: unknown): Decimal {
      const term = Decimal.from(other);
      const scale = Math.max(this.#scale, term.#scale);
      return new Decimal(this.#unitsAt(scale) + term.#unitsAt(scale), scale);
    }

    minus(other: unknown): Decimal {
      return this.plus(Decimal.from(other).negated());
    }

    times(other: unknown): Decimal {
      const factor = Decimal.from(other);
      return new Decimal(this.#units * factor.#units, this.#scale + factor.#scale);
    }

    dividedBy(other: unknown, places: number, rounding = 'halfUp'): Decimal {
      const divisor = Decimal.from(other);
      if (!Number.isInteger(places) || places < 0)
        throw new RangeError(`The decimal places must be a whole number from 0, not ${places}.`);
      const dividend = this.#units * tenTo(places + divisor.#scale);
      return new Decimal(divide(dividend, divisor.#units * tenTo(this.#scale), rounding), places);
    }

    round(places = 0, rounding = 'halfUp'): Decimal {
      return places === this.#scale ? this : this.dividedBy(1n, places, rounding);
    }

    negated(): Decimal {
      return new Decimal(-this.#units, this.#scale);
    }

    abs(): Decimal {
      return this.#units < 0n ? this.negated() : this;
    }

    compare(other: unknown): number {
      const that = other instanceof Decimal ? other : Decimal.from(other);
      const difference = this.#scale === that.#scale ? this.#units - that.#units : this.minus(that).#units;
      if (difference === 0n) return 0;
      return difference < 0n ? -1 : 1;
    }

    equals(other: unknown): boolean {
      return this.compare(other) === 0;
    }

    lessThan(other: unknown): boolean {
      return this.compare(other) < 0;
    }

    greaterThan(other: unknown): boolean {
      return this.compare(other) > 0;
    }

    toNumber(): number {
      return Number(this.toString());
    }

    toString(): string {
      if (this.#scale === 0) return this.#units.toString();
      if (this.#units < 0n) return `-${this.negated()}`;
      const digits = this.#units.toString().padStart(this.#scale + 1, '0');
      return `${digits.slice(0, -this.#scale)}.${digits.slice(-this.#scale)}`;
    }

    toJSON(): string {
      return this.toString();
    }

    /** An operator would otherwise join or compare the digits as text. */
    valueOf(): never {
      throw new TypeError('Operators do not work on a Decimal. Use plus, times, lessThan, toString and the like.');
    }

    #unitsAt(scale: number): bigint {
      return scale === this.#scale ? this.#units : this.#units * tenTo(scale - this.#scale);
    }
  };
}
