import { scriptSource, titleOf } from '../../tasks/placeholder/dtsx.ts';
import { classNameOf, contactTitleOf } from '../flow/classes.ts';
import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import type { Settings } from '../settings.ts';
import { findAll, type XmlElement } from '../xml/element.ts';

/** Its class, properties and connections stay in `foreign`. The model has only its ports and columns. */
export const placeholderWriting: ComponentMapping = { kind: 'placeholder', title: '', classes: ['placeholder'] };

const titles = new Map([
  ['ScriptComponentHost', 'Script Component'],
  ['Extractor', 'Export Column'],
  ['Inserter', 'Import Column'],
  ['BDD', 'Balanced Data Distributor'],
  ['RawSource', 'Raw File Source'],
  ['RawDestination', 'Raw File Destination'],
  ['GroupDups', 'Fuzzy Grouping'],
  ['BestMatch', 'Fuzzy Lookup'],
  ['XmlSourceAdapter', 'XML Source'],
  ['OData', 'OData Source'],
  ['AzBlobSrc', 'Azure Blob Source'],
  ['AzBlobDest', 'Azure Blob Destination'],
  ['AdlsSource', 'Azure Data Lake Store Source'],
  ['AdlsDest', 'Azure Data Lake Store Destination'],
  ['HdfsSource', 'HDFS File Source'],
  ['HdfsDest', 'HDFS File Destination'],
  ['PXPipelineProcessPartition', 'Partition Processing'],
  ['PXPipelineProcessDimension', 'Dimension Processing'],
  ['PXPipelineDMQuery', 'Data Mining Query'],
]);

function titleFor(xml: XmlElement): string {
  const className = classNameOf(xml);
  if (className.startsWith('{')) return contactTitleOf(xml) ?? className;
  return titles.get(titleOf(className).replaceAll(' ', '')) ?? titleOf(className);
}

/** A script's project is a flat list: each file's name, encoding and text. */
function scriptSettings(reader: ComponentReader): Settings {
  const items = findAll(reader.element('SourceCode'), 'arrayElements/arrayElement').map(({ text }) => text);
  const files = items.flatMap((name, index) => (index % 3 === 0 ? [{ name, text: items[index + 2] ?? '' }] : []));
  const variables = (property: string): string[] =>
    (reader.text(property)?.split(',') ?? []).map((name) => reader.variable(name));
  return {
    language: reader.text('ScriptLanguage') === 'VisualBasic' ? 'Visual Basic' : 'C#',
    source: scriptSource(files),
    readOnlyVariables: variables('ReadOnlyVariables'),
    readWriteVariables: variables('ReadWriteVariables'),
  };
}

/** `reason` says why one of a kind that Millrace has could not come in as itself. */
export function placeholderMapping(xml: XmlElement, title = titleFor(xml), reason?: string): ComponentMapping {
  const isScript = /ScriptComponentHost/.test(classNameOf(xml));
  const [input] = findAll(xml, 'inputs/input');
  return {
    ...placeholderWriting,
    // The TypeScript that replaces a script has this input.
    inputs: isScript && input ? { Input: input.attributes.name ?? '' } : undefined,
    read: (reader) => reader.set({ title, reason, ...(isScript && scriptSettings(reader)) }),
  };
}
