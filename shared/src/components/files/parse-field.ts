import type { Properties } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { type ConversionRules, choose, compare, convert, isNull, literal, type Scalar } from '../../plan/index.ts';
import { type DataType, defaultLocale, familyOf, isNumeric, isTemporal, type TypeFamily } from '../../types/index.ts';
import { conversionProperties, converterFor } from '../casting.ts';
import { spellingSettings } from './layouts.ts';

type Column = { readonly properties?: Properties };
type ParseField = (text: Scalar, type: DataType, column: Column) => Scalar;

function ownSpelling(type: DataType, { properties }: Column): ConversionRules['spelling'] {
  const { decimalSeparator, groupSeparator, dateFormat } = parseSettings(spellingSettings, properties).values;
  const spelling = isNumeric(type) ? { decimalSeparator, groupSeparator } : isTemporal(type) ? { dateFormat } : {};
  return Object.values(spelling).some((mark) => mark !== undefined) ? spelling : undefined;
}

/** Where the type has no empty value, empty is NULL. A column's own spelling comes before `usually`. */
export const parserWith =
  (usually: (text: Scalar, type: DataType) => Scalar): ParseField =>
  (text, type, column) => {
    if (familyOf(type) === 'text' || familyOf(type) === 'binary') return convert(text, type);
    const spelling = ownSpelling(type, column);
    const present = choose(compare(text, '==', literal(text.type, '')), literal(text.type, null), text);
    return spelling ? convert(present, type, { style: 'exact', spelling }) : usually(present, type);
  };

const zeroes: Partial<Record<TypeFamily, string>> = {
  text: '',
  boolean: 'false',
  integer: '0',
  decimal: '0',
  float: '0',
};

const withoutNulls =
  (parse: ParseField): ParseField =>
  (text, type, column) => {
    const [value, zero] = [parse(text, type, column), zeroes[familyOf(type)]];
    return zero === undefined ? value : choose(isNull(value), literal(type, zero), value);
  };

/** How a source with these properties types its fields. */
export function fieldParser(properties: Readonly<Record<string, unknown>>): ParseField {
  const parse = parserWith(converterFor(properties));
  return properties.retainNulls === false ? withoutNulls(parse) : parse;
}

/** Whether a source with these properties takes `-1.5` and `2024-03-31` in this column for what they seem. */
export function readsPlainly(properties: unknown, type: DataType, column: Column): boolean {
  const { conversion, locale } = conversionProperties.parse(properties);
  const isForeign = conversion === 'cast' && locale !== defaultLocale;
  return (isNumeric(type) || familyOf(type) === 'date') && !isForeign && !ownSpelling(type, column);
}
