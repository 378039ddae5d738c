// biome-ignore format: a table
/** The locales that a component can follow, each with the number by which Windows and SSIS know it. */
const lcids = {
  'af-ZA': 1078, 'ar-AE': 14337, 'ar-EG': 3073, 'ar-SA': 1025, 'bg-BG': 1026, 'ca-ES': 1027, 'cs-CZ': 1029,
  'da-DK': 1030, 'de-AT': 3079, 'de-CH': 2055, 'de-DE': 1031, 'el-GR': 1032, 'en-AU': 3081, 'en-CA': 4105,
  'en-GB': 2057, 'en-IE': 6153, 'en-IN': 16393, 'en-MY': 17417, 'en-NZ': 5129, 'en-PH': 13321, 'en-SG': 18441,
  'en-US': 1033, 'en-ZA': 7177, 'es-AR': 11274, 'es-CL': 13322, 'es-CO': 9226, 'es-ES': 3082, 'es-MX': 2058,
  'es-PE': 10250, 'es-US': 21514, 'et-EE': 1061, 'fi-FI': 1035, 'fr-BE': 2060, 'fr-CA': 3084, 'fr-CH': 4108,
  'fr-FR': 1036, 'he-IL': 1037, 'hi-IN': 1081, 'hr-HR': 1050, 'hu-HU': 1038, 'id-ID': 1057, 'is-IS': 1039,
  'it-CH': 2064, 'it-IT': 1040, 'ja-JP': 1041, 'ko-KR': 1042, 'lt-LT': 1063, 'lv-LV': 1062, 'ms-MY': 1086,
  'nb-NO': 1044, 'nl-BE': 2067, 'nl-NL': 1043, 'pl-PL': 1045, 'pt-BR': 1046, 'pt-PT': 2070, 'ro-RO': 1048,
  'ru-RU': 1049, 'sk-SK': 1051, 'sl-SI': 1060, 'sr-RS': 9242, 'sv-SE': 1053, 'th-TH': 1054, 'tr-TR': 1055,
  'uk-UA': 1058, 'vi-VN': 1066, 'zh-CN': 2052, 'zh-HK': 3076, 'zh-TW': 1028,
} as const;

export type Locale = keyof typeof lcids;

export const locales = Object.keys(lcids) as readonly Locale[];

export const defaultLocale: Locale = 'en-US';

export const lcidOf = (locale: unknown): number => lcids[locales.find((each) => each === locale) ?? defaultLocale];

/** Spain has two, which differ only in how they sort. */
const traditionalSpanish = 1034;

const languageOf = (lcid: number): number => lcid & 0x3ff;

/** A region that is not listed takes its language's first region. An LCID with no language is en-US, as the invariant one is. */
export function localeOf(lcid: number): Locale {
  if (lcid === traditionalSpanish) return 'es-ES';
  const kin = locales.filter((each) => languageOf(lcids[each]) === languageOf(lcid));
  return kin.find((each) => lcids[each] === lcid) ?? kin.sort((a, b) => lcids[a] - lcids[b])[0] ?? defaultLocale;
}

interface LocaleHabits {
  readonly decimalSeparator: '.' | ',';
  readonly groupSeparator: string;
  readonly dayFirst: boolean;
  /** A strptime pattern. */
  readonly dateFormat: string;
}

const dateParts: Readonly<Record<string, string>> = { day: '%d', month: '%m', year: '%Y' };

export function habitsOf(locale: Locale): LocaleHabits {
  const western = `${locale}-u-nu-latn-ca-gregory`;
  const number = new Intl.NumberFormat(western).formatToParts(1234567.5);
  const mark = (part: string): string => number.find(({ type }) => type === part)?.value ?? '';
  const dateFormat = new Intl.DateTimeFormat(western)
    .formatToParts(0)
    .map(({ type, value }) => dateParts[type] ?? value.replace(/\p{Cf}/gu, ''))
    .join('');
  const decimalSeparator = mark('decimal') === ',' ? ',' : '.';
  return { decimalSeparator, groupSeparator: mark('group'), dayFirst: dateFormat.startsWith('%d'), dateFormat };
}
