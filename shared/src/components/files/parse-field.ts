import type { Properties } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { choose, compare, convert, isNull, literal, type Scalar } from '../../plan/index.ts';
import { type DataType, familyOf, isNumeric, isTemporal, type TypeFamily } from '../../types/index.ts';
import { spellingSettings } from './layouts.ts';

type ParseField = (text: Scalar, type: DataType, column: { readonly properties?: Properties }) => Scalar;

/** A file's text as a value of a type, in its column's spelling. Where the type has no empty value, empty is NULL. */
export const parseSpelled: ParseField = (text, type, { properties }) => {
  if (familyOf(type) === 'text' || familyOf(type) === 'binary') return convert(text, type);
  const { decimalSeparator, groupSeparator, dateFormat } = parseSettings(spellingSettings, properties).values;
  const spelling = isNumeric(type) ? { decimalSeparator, groupSeparator } : isTemporal(type) ? { dateFormat } : {};
  const present = choose(compare(text, '==', literal(text.type, '')), literal(text.type, null), text);
  return convert(present, type, { style: 'exact', spelling });
};

const zeroes: Partial<Record<TypeFamily, string>> = {
  text: '',
  boolean: 'false',
  integer: '0',
  decimal: '0',
  float: '0',
};

const parseWithoutNulls: ParseField = (text, type, column) => {
  const [value, zero] = [parseSpelled(text, type, column), zeroes[familyOf(type)]];
  return zero === undefined ? value : choose(isNull(value), literal(type, zero), value);
};

/** How a source with these properties types its fields. */
export const fieldParser = ({ retainNulls }: Readonly<Record<string, unknown>>): ParseField =>
  retainNulls === false ? parseWithoutNulls : parseSpelled;
