import { type DataType, dt, exactRange, type TypedValue, type TypeKind, unboundedText } from '../types/index.ts';
import { parseFault } from './syntax.ts';
import type { Token } from './tokenize.ts';

type Literal = TypedValue & { readonly value: string };

/** The DT_WSTR for text of at most so many units. */
export const stringType = (length: number): DataType => (length > 4000 ? unboundedText : dt('DT_WSTR', length || 1));

const integerKinds: Readonly<Record<string, TypeKind>> = { U: 'DT_UI4', L: 'DT_I8', UL: 'DT_UI8', LU: 'DT_UI8' };

function integerLiteral(token: Token, digits: string, suffix: string): Literal {
  const type = dt(integerKinds[suffix] ?? 'DT_I4');
  const value = BigInt(digits);
  if (value <= exactRange(type).max) return { type, value: value.toString() };
  const fitsLong = !suffix.includes('L') && value < 2n ** 63n;
  const advice = fitsLong
    ? `Write ${value}${suffix}L to give it 64 bits.`
    : 'End it with a point to make it a DT_NUMERIC.';
  throw parseFault(token, `${token.text} is too large for ${type.kind}. ${advice}`);
}

function decimalLiteral(token: Token): Literal {
  const [whole = '', fraction = ''] = token.text.replace(/^0+/, '').split('.');
  const precision = whole.length + fraction.length || 1;
  if (precision > 38)
    throw parseFault(token, 'A DT_NUMERIC holds 38 digits at most. End the number with L to make it a DT_R8.');
  return { type: dt('DT_NUMERIC', precision, fraction.length), value: `${whole || 0}${fraction && '.'}${fraction}` };
}

function floatLiteral(token: Token, digits: string, suffix: string): Literal {
  const type = dt(suffix === 'F' ? 'DT_R4' : 'DT_R8');
  const stored = suffix === 'F' ? Math.fround(Number(digits)) : Number(digits);
  const hasVanished = stored === 0 && /^[^E]*[1-9]/.test(digits);
  if (!Number.isFinite(stored) || hasVanished)
    throw parseFault(token, `${token.text} is out of range for ${type.kind}.`);
  return { type, value: String(Number(digits)) };
}

export function numberLiteral(token: Token): Literal {
  const text = token.text.toUpperCase();
  const [, integer, integerSuffix = ''] = /^(\d+)(UL?|LU?)?$/.exec(text) ?? /^(0X[\dA-F]+)(U)?$/.exec(text) ?? [];
  if (integer) return integerLiteral(token, integer, integerSuffix);
  if (/^\d*\.\d*$/.test(text)) return decimalLiteral(token);
  const [, float, floatSuffix = ''] = /^(\d*\.\d*(?:E[+-]?\d+)?|\d+E[+-]?\d+)([FL])?$/.exec(text) ?? [];
  if (float) return floatLiteral(token, float, floatSuffix);
  throw parseFault(token, `${token.text} is not a number. If it is the name of a column, write [${token.text}].`);
}

const escapes: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '"': '"',
  '\\': '\\',
};

export function stringLiteral(token: Token): Literal {
  const value = token.text.slice(1, -1).replace(/\\(x[\da-fA-F]{4}|.)/gsu, (whole, code: string, at: number) => {
    const character = code.length === 5 ? String.fromCharCode(Number(`0${code}`)) : escapes[code];
    if (character !== undefined) return character;
    const span = { from: token.from + 1 + at, to: token.from + 1 + at + whole.length };
    const advice =
      code === 'x' ? 'needs four hex digits, as in \\x00E9.' : 'is not an escape. For a backslash, write \\\\.';
    throw parseFault(span, `${whole} ${advice}`);
  });
  if (value.includes('\0')) throw parseFault(token, 'A string cannot hold the character U+0000.');
  if (/\p{Surrogate}/u.test(value))
    throw parseFault(token, 'This string has one half of a surrogate pair without the other.');
  return { type: stringType(value.length), value };
}
