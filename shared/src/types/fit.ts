import { type DataType, familyOf, sameType } from './data-type.ts';
import type { TypeFamily } from './kinds.ts';
import { exactRange, firstYear, fractionDigits, textWidth, totalDigits } from './limits.ts';

/**
 * `checked` draws a warning and a check on every row. `incompatible` is an error, because the loss is the
 * rule and not the exception.
 */
export type FitLevel = 'safe' | 'checked' | 'incompatible';

const risks = {
  none: { level: 'safe', phrase: 'fits' },
  truncation: { level: 'checked', phrase: 'may be truncated in' },
  overflow: { level: 'checked', phrase: 'may be out of range for' },
  precision: { level: 'checked', phrase: 'may lose digits in' },
  codePage: { level: 'checked', phrase: 'may hold characters that are missing from the code page of' },
  parsing: { level: 'checked', phrase: 'may hold values that do not convert to' },
  decimals: { level: 'incompatible', phrase: 'would lose its decimals in' },
  rounding: { level: 'incompatible', phrase: 'would be rounded in' },
  timeOfDay: { level: 'incompatible', phrase: 'would lose its time of day in' },
  day: { level: 'incompatible', phrase: 'would lose its date in' },
  offset: { level: 'incompatible', phrase: 'would lose its offset in' },
  unrelated: { level: 'incompatible', phrase: 'cannot be converted to' },
} as const satisfies Record<string, { level: FitLevel; phrase: string }>;

type FitRisk = keyof typeof risks;

interface Fit {
  readonly risk: FitRisk;
  readonly level: FitLevel;
  /** Stands between the two columns in a sentence: "price *would lose its decimals in* UnitPrice". */
  readonly phrase: string;
}

type Rule = FitRisk | ((from: DataType, to: DataType) => FitRisk);

const utf8 = 65001;

function intoText(from: DataType, to: DataType): FitRisk {
  const recoded = familyOf(from) === 'text' && to.codePage !== undefined && to.codePage !== from.codePage;
  const bytesPerCharacter = recoded && to.codePage === utf8 ? 3 : 1;
  if (textWidth(from) * bytesPerCharacter > textWidth(to)) return 'truncation';
  return recoded && to.codePage !== utf8 ? 'codePage' : 'none';
}

function exactIntoExact(from: DataType, to: DataType): FitRisk {
  const [source, target] = [exactRange(from), exactRange(to)];
  if (source.scale > target.scale) return target.scale === 0 ? 'decimals' : 'precision';
  const shift = 10n ** BigInt(target.scale - source.scale);
  return source.min * shift < target.min || source.max * shift > target.max ? 'overflow' : 'none';
}

const exactIntoFloat: Rule = (from, to) => (totalDigits(from) <= (to.kind === 'DT_R4' ? 6 : 15) ? 'none' : 'precision');

function temporalIntoTemporal(from: DataType, to: DataType): FitRisk {
  if (from.kind === 'DT_DBTIMESTAMPOFFSET' && to.kind !== from.kind) return 'offset';
  if (fractionDigits(from) > fractionDigits(to)) return 'truncation';
  return firstYear(from) < firstYear(to) ? 'overflow' : 'none';
}

const fromExact = { integer: exactIntoExact, decimal: exactIntoExact, float: exactIntoFloat, text: intoText };

/** Rows are the value's family, columns the target's. A missing cell means that the two are unrelated. */
const table: Record<TypeFamily, Partial<Record<TypeFamily, Rule>>> = {
  boolean: {
    integer: 'none',
    decimal: (_, to) => (to.precision && to.precision === to.scale ? 'overflow' : 'none'),
    float: 'none',
    text: intoText,
  },
  integer: { ...fromExact, boolean: 'overflow' },
  decimal: fromExact,
  float: {
    integer: 'decimals',
    decimal: 'rounding',
    float: (_, to) => (to.kind === 'DT_R8' ? 'none' : 'precision'),
    text: intoText,
  },
  text: {
    text: intoText,
    boolean: 'parsing',
    integer: 'parsing',
    decimal: 'parsing',
    float: 'parsing',
    guid: 'parsing',
    date: 'parsing',
    time: 'parsing',
    timestamp: 'parsing',
  },
  binary: { binary: (from, to) => (textWidth(from) > textWidth(to) ? 'truncation' : 'none') },
  guid: { text: intoText },
  date: { timestamp: temporalIntoTemporal, text: intoText },
  time: { time: temporalIntoTemporal, text: intoText },
  timestamp: { timestamp: temporalIntoTemporal, date: 'timeOfDay', time: 'day', text: intoText },
};

/** How well every value of `from` fits into a column of type `to`. */
export function fit(from: DataType, to: DataType): Fit {
  const rule = sameType(from, to) ? 'none' : (table[familyOf(from)][familyOf(to)] ?? 'unrelated');
  const risk = typeof rule === 'string' ? rule : rule(from, to);
  return { risk, ...risks[risk] };
}
