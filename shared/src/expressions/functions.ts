import type { Scalar } from '../plan/scalar.ts';
import { type DataType, dt, isNumeric, isTemporal, type TypeKind, textWidth } from '../types/index.ts';
import { constantInteger } from './fold.ts';
import { stringType } from './literals.ts';
import { isBlob, isInteger, isString, isUnsigned } from './result-types.ts';

interface ParameterRule {
  /** Ends the sentence "The argument must be …". */
  readonly description: string;
  readonly accepts: (type: DataType) => boolean;
}

type FunctionCategory = 'Mathematical' | 'String' | 'Date and time' | 'NULL';

interface ExpressionFunction {
  readonly name: string;
  readonly category: FunctionCategory;
  /** `SUBSTRING(text, start, length)` */
  readonly signature: string;
  readonly help: string;
  readonly parameters: readonly (readonly [name: string, rule: ParameterRule])[];
  readonly result: (...args: Scalar[]) => DataType;
}

const rule = (description: string, accepts: ParameterRule['accepts']): ParameterRule => ({ description, accepts });
const number = rule('a number', isNumeric);
const signed = rule('a signed number', (type) => isNumeric(type) && !isUnsigned(type));
const integer = rule('an integer', isInteger);
const text = rule('a string', isString);
const textOrBlob = rule('a string or a BLOB', (type) => isString(type) || isBlob(type));
const date = rule('a date or time', isTemporal);
const anything = rule('a value', () => true);
const notBlob = rule('other than a BLOB', (type) => !isBlob(type));
export const datePart = rule('a date part in quotes, such as "day"', isString);

type Result = ExpressionFunction['result'];
type Row = readonly [name: string, parameters: Record<string, ParameterRule>, result: Result | TypeKind, help: string];

const itsType: Result = ({ type }) => type;
const asLong: Result = ({ type }) => stringType(textWidth(type));

/** 9.5 rounds up to a digit more than it has. */
const withCarry: Result = ({ type }) =>
  type.precision && type.scale ? { ...type, precision: Math.min(type.precision + 1, 38) } : type;

const knownCount = (count: Scalar): number => Math.max(Number(constantInteger(count) ?? Infinity), 0);

const slice = ({ type }: Scalar, length: Scalar): DataType => stringType(Math.min(textWidth(type), knownCount(length)));

const replicated: Result = ({ type }, count) => stringType(knownCount(count) && textWidth(type) * knownCount(count));

function replaced({ type }: Scalar, find: Scalar, replacement: Scalar): DataType {
  const shortest = find.op === 'literal' && find.value ? find.value.length : 1;
  return stringType(Math.ceil(textWidth(type) * Math.max(textWidth(replacement.type) / shortest, 1)));
}

/** By the bytes of the integer, which its kind ends with. */
const hexWidths: Readonly<Record<string, number>> = { 1: 2, 2: 4, 4: 8 };
const hexDigits: Result = ({ type }) => stringType(hexWidths[type.kind.slice(-1)] ?? 16);

const eitherValue: Result = ({ type }, replacement) =>
  isString(type)
    ? stringType(Math.max(textWidth(type), isString(replacement.type) ? textWidth(replacement.type) : 0))
    : type;

const table: Readonly<Record<FunctionCategory, readonly Row[]>> = {
  Mathematical: [
    ['ABS', { number }, itsType, 'The number without its sign.'],
    ['CEILING', { number }, withCarry, 'The nearest whole number at or above the number.'],
    ['EXP', { number }, 'DT_R8', 'e to the power of the number.'],
    ['FLOOR', { number }, withCarry, 'The nearest whole number at or below the number.'],
    ['LN', { number }, 'DT_R8', 'The natural logarithm. The number must be above zero.'],
    ['LOG', { number }, 'DT_R8', 'The logarithm to base 10. The number must be above zero.'],
    ['POWER', { number, power: number }, 'DT_R8', 'The number raised to a power, which may be a fraction.'],
    ['ROUND', { number, digits: integer }, withCarry, 'Rounds to so many decimals, halves away from zero.'],
    ['SIGN', { number: signed }, 'DT_I4', '-1, 0 or 1.'],
    ['SQRT', { number }, 'DT_R8', 'The square root. The number must not be negative.'],
    ['SQUARE', { number }, 'DT_R8', 'The number times itself.'],
  ],
  String: [
    ['CODEPOINT', { text }, 'DT_UI2', 'The code of the first character; NULL for an empty string.'],
    ['FINDSTRING', { text, find: text, occurrence: integer }, 'DT_I4', 'Where an occurrence starts, from 1; else 0.'],
    ['HEX', { integer }, hexDigits, 'The integer in upper-case hex, with no prefix.'],
    ['LEFT', { text, length: integer }, slice, 'The first so many characters.'],
    ['LEN', { text: textOrBlob }, 'DT_I4', 'The characters in a string, spaces included; the bytes in a BLOB.'],
    ['LOWER', { text }, asLong, 'The text in lower case.'],
    ['LTRIM', { text }, asLong, 'Removes leading spaces, but not tabs or line breaks.'],
    ['REPLACE', { text, find: text, replacement: text }, replaced, 'Replaces every occurrence. Case matters.'],
    ['REPLICATE', { text, count: integer }, replicated, 'The text, repeated.'],
    ['REVERSE', { text }, asLong, 'The text, backwards.'],
    ['RIGHT', { text, length: integer }, slice, 'The last so many characters.'],
    ['RTRIM', { text }, asLong, 'Removes trailing spaces, but not tabs or line breaks.'],
    [
      'SUBSTRING',
      { text, start: integer, length: integer },
      (whole, _, length) => slice(whole, length),
      'Part of the text. The first character is at 1.',
    ],
    [
      'TOKEN',
      { text, delimiters: text, occurrence: integer },
      asLong,
      'One field of the text. Empty fields do not count.',
    ],
    ['TOKENCOUNT', { text, delimiters: text }, 'DT_I4', 'The number of fields. Each character given is a delimiter.'],
    ['TRIM', { text }, asLong, 'Removes leading and trailing spaces, but not tabs or line breaks.'],
    ['UPPER', { text }, asLong, 'The text in upper case.'],
  ],
  'Date and time': [
    ['DATEADD', { part: datePart, count: integer, date }, 'DT_DBTIMESTAMP', 'Moves a date by so many of a date part.'],
    [
      'DATEDIFF',
      { part: datePart, start: date, end: date },
      'DT_I4',
      'The boundaries of a date part between two dates.',
    ],
    ['DATEPART', { part: datePart, date }, 'DT_I4', 'One part of a date, as a number.'],
    ['DAY', { date }, 'DT_I4', 'The day of the month.'],
    ['GETDATE', {}, 'DT_DBTIMESTAMP', 'The local date and time; in a data flow, of its start.'],
    ['GETUTCDATE', {}, 'DT_DBTIMESTAMP', 'The UTC date and time; in a data flow, of its start.'],
    ['MONTH', { date }, 'DT_I4', 'The month, from 1 to 12.'],
    ['YEAR', { date }, 'DT_I4', 'The year.'],
  ],
  NULL: [
    ['ISNULL', { value: anything }, 'DT_BOOL', 'Whether the value is NULL.'],
    // The parser reads this one itself, because its argument is a type.
    ['NULL', { type: anything }, itsType, 'A NULL of a type, written as in a cast: NULL(DT_WSTR,20).'],
    [
      'REPLACENULL',
      { value: notBlob, replacement: notBlob },
      eitherValue,
      'The value or, if it is NULL, the replacement.',
    ],
  ],
};

/** The one list behind checking, completion and the manual. */
export const expressionFunctions: readonly ExpressionFunction[] = Object.entries(table).flatMap(([category, rows]) =>
  rows.map(([name, parameters, result, help]) => ({
    name,
    category: category as FunctionCategory,
    signature: `${name}(${Object.keys(parameters).join(', ')})`,
    help,
    parameters: Object.entries(parameters),
    result: typeof result === 'string' ? () => dt(result) : result,
  })),
);
