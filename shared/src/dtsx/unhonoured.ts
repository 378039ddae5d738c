import { codePages, lcidOf, localeOf } from '../types/index.ts';
import { descendants, integerIn, type XmlElement } from './xml/element.ts';

/** Windows' SORT_STRINGSORT. */
const punctuationAsSymbols = 0x1000;

/** The settings of a component that change its rows in SSIS, and that Millrace has no place for. */
export function unhonouredInComponent(xml: XmlElement): string[] {
  const all = descendants(xml);
  const pages = new Set(all.flatMap(({ attributes }) => integerIn(attributes.codePage) || []));
  const sortsPunctuation = all.some(
    ({ attributes, text }) =>
      /ComparisonFlags$/i.test(attributes.name ?? '') && (integerIn(text) ?? 0) & punctuationAsSymbols,
  );
  return [
    ...[...pages].filter((page) => !codePages.includes(page)).map((page) => `text in code page ${page}`),
    ...(sortsPunctuation ? ['punctuation sorted as symbols'] : []),
  ];
}

/** The invariant locale, and Spanish in its traditional order, read numbers and dates as a listed locale does. */
const equivalentLcids = [127, 1034];

/** A whole sentence, for a locale that Millrace can only approximate. */
export function unhonouredLocale(lcid: number): string | undefined {
  const locale = localeOf(lcid);
  if (lcidOf(locale) === lcid || equivalentLcids.includes(lcid)) return undefined;
  return `Millrace does not know LocaleID ${lcid}, and reads numbers and dates as in ${locale}. Check the locale of each component that converts text.`;
}
