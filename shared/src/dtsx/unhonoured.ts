import { codePages, lcidOf, localeOf } from '../types/index.ts';
import { CustomProperties } from './flow/properties.ts';
import { descendants, dtsAttribute, integerIn, isTrue, type XmlElement } from './xml/element.ts';

// Settings that change what a package does in SSIS, and that Millrace has no place for. Each gives a sentence for the
// import's report, which follows the name of the setting's owner.

type Rule = (xml: XmlElement) => string | false;

const sentencesOf = (rules: readonly Rule[], xml: XmlElement): string[] => rules.flatMap((rule) => rule(xml) || []);

const switchedOn =
  (name: string, remedy: string): Rule =>
  (xml) =>
    isTrue(dtsAttribute(xml, name)) && `has ${name}, which has no effect in Millrace. ${remedy}`;

/** -1 forces nothing. */
const forcedResult =
  (honoured: readonly string[]): Rule =>
  (xml) => {
    const result = dtsAttribute(xml, 'ForceExecutionResult') ?? '-1';
    return (
      !['-1', ...honoured].includes(result) &&
      `has ForceExecutionResult=${result}, which has no effect in Millrace. Its real outcome counts.`
    );
  };

const countErrors = 'A failure counts toward the error limit of each container around it.';

const ofTasks: readonly Rule[] = [
  forcedResult(['0', '1', '2']),
  switchedOn('FailPackageOnFailure', countErrors),
  switchedOn('FailParentOnFailure', countErrors),
  (xml) =>
    Boolean(dtsAttribute(xml, 'ExecValueVariable')) &&
    'has an ExecValueVariable, which Millrace does not set. Give that variable its value in a task.',
];

const ofPackages: readonly Rule[] = [forcedResult([]), switchedOn('Disabled', 'It runs all the same.')];

/** Windows' SORT_STRINGSORT. */
const punctuationAsSymbols = 0x1000;

const ofComponents: readonly Rule[] = [
  (xml) =>
    new CustomProperties(xml).flag('AlwaysUseDefaultCodePage') &&
    "has AlwaysUseDefaultCodePage, which has no effect in Millrace. Text is in each column's own code page.",
  (xml) => {
    const pages = descendants(xml).map(({ attributes }) => integerIn(attributes.codePage));
    const unknown = pages.find((page) => page && !codePages.includes(page));
    return unknown !== undefined && `has text in code page ${unknown}, which Millrace lacks. It gets code page 1252.`;
  },
  (xml) =>
    descendants(xml).some(
      ({ attributes, text }) =>
        /ComparisonFlags$/i.test(attributes.name ?? '') && (integerIn(text) ?? 0) & punctuationAsSymbols,
    ) && 'sorts punctuation as symbols, which has no effect in Millrace. Check the order of its rows.',
];

export const unhonouredInTask = (xml: XmlElement): string[] => sentencesOf(ofTasks, xml);
export const unhonouredInPackage = (xml: XmlElement): string[] => sentencesOf(ofPackages, xml);
export const unhonouredInComponent = (xml: XmlElement): string[] => sentencesOf(ofComponents, xml);

/** The invariant locale, and Spanish in its traditional order, read numbers and dates as a listed locale does. */
const equivalentLcids = [127, 1034];

/** A whole sentence, for a locale that Millrace can only approximate. */
export function unhonouredLocale(lcid: number): string | undefined {
  const locale = localeOf(lcid);
  if (lcidOf(locale) === lcid || equivalentLcids.includes(lcid)) return undefined;
  return `Millrace does not know LocaleID ${lcid}, and reads numbers and dates as in ${locale}. Check the locale of each component that converts text.`;
}
