// The settings that change a result in SSIS, and that Millrace has no place for. Each stops a run by name.
import { Keywords } from '../connections/index.ts';
import type { Inert } from '../document/index.ts';
import { codePages, type DataType, familyOf, isTemporal, lcidOf, localeOf } from '../types/index.ts';
import { listOf } from '../wording/index.ts';
import { foreignOf } from './carry/foreign.ts';
import { readType } from './data-types.ts';
import type { ComponentReader } from './flow/component-reader.ts';
import type { PackageReader } from './package-reader.ts';
import { descendants, integerIn, type XmlElement } from './xml/element.ts';

/** Windows' SORT_STRINGSORT. */
const punctuationAsSymbols = 0x1000;

function ofText(xml: XmlElement): string[] {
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

/** The integers that FastParse takes are read the same without it. Dates such as 20240331 are not. */
function ofFastParse({ outputs }: ComponentReader): string[] {
  const names = outputs
    .flatMap(({ columns }) => columns)
    .filter((column) => column.flag('FastParse') && column.model.type && isTemporal(column.model.type))
    .map(({ model }) => model.name);
  return names.length > 0 ? [`FastParse for ${listOf(names)}`] : [];
}

const isText = (type: DataType): boolean => familyOf(type) === 'text';
const hasFraction = (type: DataType): boolean => ['float', 'decimal'].includes(familyOf(type));
const isReadByLocale = (type: DataType): boolean => hasFraction(type) || ['date', 'timestamp'].includes(familyOf(type));
const isWrittenByLocale = (type: DataType): boolean => hasFraction(type) || type.kind === 'DT_DATE';

const goesByLocale = (from: DataType, to: DataType): boolean =>
  isText(from) ? isReadByLocale(to) : isText(to) && isWrittenByLocale(from);

/** An expression's operands are not typed yet, so a cast may be of any column that the component reads, or of text. */
function castsByLocale(expression: string, columnTypes: readonly DataType[]): boolean {
  const hasTextOperand = /["@]/.test(expression) || columnTypes.some(isText);
  return Array.from(expression.matchAll(/\(\s*(DT_\w+)/gi), ([, dataType]) => readType({ dataType })).some((to) =>
    isText(to) ? expression.includes('@') || columnTypes.some(isWrittenByLocale) : isReadByLocale(to) && hasTextOperand,
  );
}

/** Whether it turns text into a fraction or a date, or the reverse. Plain integers are the same in every locale. */
function followsLocale(reader: ComponentReader): boolean {
  const { component, inputs } = reader;
  const typeAt = (refId = ''): DataType => readType(reader.package.byRefId.get(refId)?.attributes ?? {});
  const inputColumns = inputs.flatMap(({ columns }) => columns);
  const arriving = new Map(inputColumns.map(({ xml, model }) => [model.lineageId, typeAt(xml.attributes.lineageId)]));
  const made = component.outputs.flatMap(({ columns }) => columns);
  if (component.kind === 'flatFileSource') return made.some(({ type }) => type && isReadByLocale(type));
  if (component.kind === 'flatFileDestination') return [...arriving.values()].some(isWrittenByLocale);

  const converts = made.some(({ type, sources }) => {
    const from = arriving.get(sources?.Input ?? '');
    return from && type && goesByLocale(from, type);
  });
  const loads = inputColumns.some(({ xml: { attributes } }) => {
    const { lineageId, externalMetadataColumnId: target } = attributes;
    return target && goesByLocale(typeAt(lineageId), typeAt(target));
  });
  const casts = descendants(reader.xml).some(
    ({ attributes, text }) => attributes.name === 'Expression' && castsByLocale(text, [...arriving.values()]),
  );
  return converts || loads || casts;
}

/** The invariant locale, and Spanish in its traditional order, read numbers and dates as a listed locale does. */
const equivalentLcids = [127, 1034];

function ofLocale(reader: ComponentReader, lcid: number): string[] {
  const locale = localeOf(lcid);
  const isKnown = lcidOf(locale) === lcid || equivalentLcids.includes(lcid);
  const matters = !isKnown && 'locale' in reader.component.properties && followsLocale(reader);
  return matters ? [`LocaleID ${lcid} (taken as ${locale})`] : [];
}

/** Those that any kind of component can have. */
export const unhonouredInComponent = (reader: ComponentReader, lcid: number): string[] => [
  ...ofText(reader.xml),
  ...ofFastParse(reader),
  ...ofLocale(reader, lcid),
];

/** Keywords that choose which data a statement reaches, or how it is read. `usual` is the value that changes nothing. */
const decisiveKeywords: readonly { name: string; keys: string[]; usual?: string }[] = [
  { name: 'Always Encrypted', keys: ['columnencryptionsetting', 'columnencryption'], usual: 'disabled' },
  { name: 'AttachDbFilename', keys: ['attachdbfilename', 'initialfilename'] },
  { name: 'QuotedId=No', keys: ['quotedid'], usual: 'yes' },
  { name: 'AnsiNPW=No', keys: ['ansinpw'], usual: 'yes' },
  { name: 'Regional', keys: ['regional'], usual: 'no' },
  { name: 'Search Path', keys: ['searchpath'] },
  { name: 'Timezone', keys: ['timezone'] },
  { name: 'session settings', keys: ['options', 'connsettings'] },
];

/** Those of the connections that the package uses, its own or its project's. */
export function unhonouredInConnections({ document, workspace }: PackageReader): Inert[] {
  const tasks = JSON.stringify(document.tasks);
  return Object.entries({ ...workspace.connections, ...document.connections }).flatMap(([id, connection]) => {
    if (!tasks.includes(JSON.stringify(id))) return [];
    const keywords = new Keywords(foreignOf(connection).options?.[connection.kind] ?? '');
    return decisiveKeywords
      .filter(({ keys, usual }) => !['', usual].includes(keywords.peek(...keys)?.toLowerCase() ?? ''))
      .map(({ name }): Inert => ({ kind: 'setting', name: `${name} in ${connection.name}` }));
  });
}
