import * as z from 'zod';
import { field } from '../fields/index.ts';
import { type ConversionRules, choose, compare, convert, type Scalar } from '../plan/index.ts';
import {
  type DataType,
  defaultLocale,
  dt,
  familyOf,
  habitsOf,
  isNumeric,
  type Locale,
  locales,
} from '../types/index.ts';

const localeSchema = z.enum(locales).default(defaultLocale);
const localeField = {
  label: 'Locale',
  help: 'How numbers and dates are spelled as text: 1,5 or 1.5, and whether 3/4/2024 is in March.',
  advanced: true,
};

/** For a component that always casts. */
export const locale = field(localeSchema, localeField);

/** For a source or a destination, which converts exactly unless it is told to do as SSIS does. */
export const conversionProperties = z.object({
  conversion: field(z.enum(['exact', 'cast']).default('exact'), {
    label: 'Convert values',
    help: 'SSIS follows a locale, cuts excess decimals (7.899 is 7.89) and drops a time of day without a word.',
    options: { exact: 'Exactly', cast: 'As SSIS does' },
    advanced: true,
  }),
  locale: field(localeSchema, { ...localeField, when: ({ conversion }) => conversion === 'cast' }),
});

/** A DT_DATE is the one type of date that a cast writes by the locale. At midnight it has no time. */
function dateAsText(date: Scalar, type: DataType, dateFormat: string): Scalar {
  const day = convert(convert(date, dt('DT_DBDATE'), { style: 'cast' }), date.type, { style: 'cast' });
  const written = (format: string): Scalar => convert(date, type, { style: 'cast', spelling: { dateFormat: format } });
  return choose(compare(date, '==', day), written(dateFormat), written(`${dateFormat} %H:%M:%S`));
}

export interface CastSettings extends Pick<ConversionRules, 'excessDecimals'> {
  readonly locale?: Locale;
}

/** SSIS's cast, in which text is spelled as the locale spells it. */
export function cast(value: Scalar, type: DataType, { locale = defaultLocale, excessDecimals }: CastSettings): Scalar {
  const rules = { style: 'cast', excessDecimals } as const;
  const [reads, writes] = [familyOf(value.type) === 'text', familyOf(type) === 'text'];
  if (locale === defaultLocale || reads === writes) return convert(value, type, rules);
  const { dateFormat, ...spelling } = habitsOf(locale);
  if (value.type.kind === 'DT_DATE') return dateAsText(value, type, dateFormat);
  return convert(value, type, reads || isNumeric(value.type) ? { ...rules, spelling } : rules);
}

/** Makes every cast in an expression follow the locale. */
export function inLocale(scalar: Scalar, locale: Locale = defaultLocale): Scalar {
  if (locale === defaultLocale) return scalar;
  const within = (operand: Scalar): Scalar => inLocale(operand, locale);
  switch (scalar.op) {
    case 'convert':
      return scalar.rules.style === 'cast'
        ? cast(within(scalar.operand), scalar.type, { ...scalar.rules, locale })
        : { ...scalar, operand: within(scalar.operand) };
    case 'unary':
      return { ...scalar, operand: within(scalar.operand) };
    case 'binary':
      return { ...scalar, left: within(scalar.left), right: within(scalar.right) };
    case 'conditional':
      return choose(within(scalar.condition), within(scalar.whenTrue), within(scalar.whenFalse));
    case 'call':
      return { ...scalar, args: scalar.args.map(within) };
    default:
      return scalar;
  }
}

/** Converts as the `conversionProperties` among these say. */
export function converterFor(properties: unknown): (value: Scalar, type: DataType) => Scalar {
  const { conversion, locale } = conversionProperties.parse(properties);
  return conversion === 'cast' ? (value, type) => cast(value, type, { locale, excessDecimals: 'cut' }) : convert;
}
