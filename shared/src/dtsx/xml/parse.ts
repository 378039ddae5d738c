import { SaxesParser } from 'saxes';
import { formatCount } from '../../wording/index.ts';
import { orFault, Unreadable } from '../report.ts';
import { element, namespaces, type XmlElement } from './element.ts';

export const importLimits = {
  characters: 50_000_000,
  elements: 500_000,
  depth: 200,
  tasksAndComponents: 5000,
  onOneCanvas: 500,
  columnsOnPort: 5000,
} as const;

type Prefixes = ReadonlyMap<string, string>;

const usualPrefixes = new Map(Object.entries(namespaces).map(([prefix, uri]) => [uri, prefix]));

/** Files may call SSIS's namespaces anything. From here on they go by their usual prefixes. */
function prefixesWithin(outer: Prefixes, attributes: Record<string, string>): Prefixes {
  const declared = Object.entries(attributes).flatMap(([name, uri]): [string, string][] => {
    const prefix = name.startsWith('xmlns:') && name.slice('xmlns:'.length);
    return prefix ? [[prefix, usualPrefixes.get(uri) ?? prefix]] : [];
  });
  return declared.length === 0 ? outer : new Map([...outer, ...declared]);
}

function usualName(name: string, prefixes: Prefixes): string {
  const [prefix = '', local] = name.split(':');
  if (local === undefined) return name;
  return prefix === 'xmlns' ? `xmlns:${prefixes.get(local) ?? local}` : `${prefixes.get(prefix) ?? prefix}:${local}`;
}

/** Throws `Unreadable`. Its message never quotes the text, which may hold a password. */
export function parseXml(text: string): XmlElement {
  if (text.length > importLimits.characters) {
    const limit = formatCount(importLimits.characters);
    throw new Unreadable('too-large', `The file has more than ${limit} characters. Split the package.`);
  }
  const parser = new SaxesParser();
  const top = { xml: element('document'), prefixes: new Map() as Prefixes };
  const open: (typeof top)[] = [];
  let [elements, hasEnded] = [0, false];

  parser.on('doctype', () => {
    const cause = 'The file has a DOCTYPE, which can declare entities, and which SSIS never writes.';
    throw new Unreadable('entity', `${cause} Remove it, or save the package again in Visual Studio.`);
  });
  parser.on('error', () => {
    const place = `line ${parser.line}, column ${parser.column}`;
    if (elements === 0) throw new Unreadable('not-xml', 'The file is not XML, so it is not an SSIS file.');
    const cause = hasEnded ? `The file is cut off: its XML stops at ${place}.` : `The XML is damaged at ${place}.`;
    throw new Unreadable('not-xml', `${cause} Get a whole copy of the file.`);
  });
  parser.on('opentag', ({ name, attributes }) => {
    if (++elements > importLimits.elements) {
      const limit = formatCount(importLimits.elements);
      throw new Unreadable('too-large', `The file has more than ${limit} XML elements. Split the package.`);
    }
    if (open.length === importLimits.depth) {
      const message = `The XML is nested more than ${importLimits.depth} deep. Use fewer containers within each other.`;
      throw new Unreadable('too-deep', message);
    }
    const parent = open.at(-1) ?? top;
    const prefixes = prefixesWithin(parent.prefixes, attributes);
    const xml = element(usualName(name, prefixes));
    for (const [key, value] of Object.entries(attributes)) xml.attributes[usualName(key, prefixes)] = value;
    parent.xml.children.push(xml);
    open.push({ xml, prefixes });
  });
  parser.on('closetag', () => {
    const { xml } = open.pop() ?? top;
    if (xml.children.length > 0) xml.text = xml.text.trim();
  });
  for (const event of ['text', 'cdata'] as const) {
    parser.on(event, (piece) => {
      (open.at(-1) ?? top).xml.text += piece;
    });
  }

  parser.write(text.trimStart());
  hasEnded = true;
  parser.close();
  return top.xml.children[0] ?? top.xml;
}

/** For XML within a property, which a package can do without. */
export function parseEmbedded(text: string): XmlElement | undefined {
  const xml = orFault(() => parseXml(text));
  return 'fault' in xml ? undefined : xml;
}
