import { assign, localName, type XmlElement } from '../xml/element.ts';
import { parseXml } from '../xml/parse.ts';
import { printElement } from '../xml/print.ts';
import { fingerprint, foreignOf, type Patch, remember } from './foreign.ts';
import { keyOf } from './references.ts';

/*
 * An import ends by writing the new document, and keeping how the file differs from that. An export writes the
 * document again and puts those differences back, except where an edit has changed what is written:
 *
 *   "@name": "x"        an attribute that Millrace does not write ("@" alone is the element's text)
 *   "@name~1f3": "x"    what the file had, or null, for as long as the written value has that fingerprint
 *   "child": "<…/>"     an element that Millrace does not write
 *   "child~1f3": null   an element that the file lacked
 *   "child": { … }      the patch of a child that has no owner of its own
 */

const namedTags = new Set(['property', 'Property', 'PropertyExpression', 'FlatFileColumn', 'CacheColumn']);

function identityOf(xml: XmlElement): string {
  const { name, 'DTS:Name': dtsName, 'SSIS:Name': ssisName, 'DTS:ObjectName': objectName } = xml.attributes;
  const label = namedTags.has(localName(xml.tag)) ? (name ?? dtsName ?? ssisName ?? objectName) : undefined;
  const setting = xml.tag === 'FEFEProperty' ? Object.keys(xml.attributes)[0] : undefined;
  return `${xml.tag}[${keyOf(xml) ?? label?.toLowerCase() ?? setting ?? ''}]`;
}

/** Children that nothing tells apart go by their order. */
function childrenByIdentity({ children }: XmlElement): Map<string, XmlElement> {
  const seen = new Map<string, number>();
  return new Map(
    children.map((child) => {
      const identity = identityOf(child);
      const number = (seen.get(identity) ?? 0) + 1;
      seen.set(identity, number);
      return [number === 1 ? identity : `${identity}${number}`, child];
    }),
  );
}

const valuesOf = ({ attributes, text }: XmlElement): Map<string, string> =>
  new Map([...Object.entries(attributes), ...(text ? [['', text] as const] : [])]);

const whileItIs = (key: string, written: string | undefined): string =>
  written === undefined ? key : `${key}~${fingerprint(written)}`;

/** Copies of what stands elsewhere, and the same help text in every package, are not worth keeping. */
function isBoilerplate({ tag, attributes }: XmlElement, name: string): boolean {
  if (name === 'description') return tag === 'property' || tag === 'connection';
  if (name === '') return attributes.name === 'FriendlyExpression';
  if (name === 'contactInfo' || name === 'DTS:TaskContact') return name in attributes;
  return name.startsWith('cached') && name !== 'cachedName';
}

const lists = new Set(
  `properties connections inputs outputs inputColumns outputColumns externalMetadataColumns components paths
   DTS:ConnectionManagers DTS:PackageParameters DTS:Variables DTS:Executables DTS:PrecedenceConstraints
   DTS:ForEachVariableMappings DTS:EventHandlers`.split(/\s+/),
);

const isEmptyList = ({ tag, attributes, children }: XmlElement): boolean =>
  lists.has(tag) && children.length === 0 && Object.keys(attributes).length === 0;

/** An export leaves out an empty list, apart from those that Visual Studio always writes. */
export const isOmitted = (xml: XmlElement): boolean =>
  isEmptyList(xml) && xml.tag !== 'DTS:Variables' && xml.tag !== 'externalMetadataColumns';

function differences(written: XmlElement, original: XmlElement): Patch {
  const patch: Patch = {};
  const [ours, theirs] = [valuesOf(written), valuesOf(original)];
  for (const name of new Set([...ours.keys(), ...theirs.keys()])) {
    if (ours.get(name) === theirs.get(name) || isBoilerplate(written, name)) continue;
    patch[whileItIs(`@${name}`, ours.get(name))] = theirs.get(name) ?? null;
  }
  const unwritten = childrenByIdentity(original);
  for (const [identity, child] of childrenByIdentity(written)) {
    const twin = unwritten.get(identity);
    unwritten.delete(identity);
    if (twin && child.owner) keepDifferences(child, twin);
    else if (twin) {
      const inner = differences(child, twin);
      if (Object.keys(inner).length > 0) patch[identity] = inner;
    } else if (!child.owner && !isOmitted(child)) patch[whileItIs(identity, printElement(child))] = null;
  }
  for (const [identity, child] of unwritten) if (!isEmptyList(child)) patch[identity] = printElement(child);
  return patch;
}

/** Leaves each difference with the owner of the nearest element that has one. */
export function keepDifferences(written: XmlElement, original: XmlElement): void {
  const xml = differences(written, original);
  if (written.owner && Object.keys(xml).length > 0) remember(written.owner, { xml });
}

type Rewrite = (kept: string) => string;

function apply(xml: XmlElement, patch: Patch, rewrite: Rewrite): void {
  const entries = Object.entries(patch).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  const [values, written] = [valuesOf(xml), childrenByIdentity(xml)];
  const removes = entries.some(([key, kept]) => kept === null && !key.startsWith('@'));
  xml.children = [...written].flatMap(([identity, child]) => {
    if (removes && patch[whileItIs(identity, printElement(child))] === null) return [];
    const inner = child.owner ? foreignOf(child.owner).xml : patch[identity];
    apply(child, inner && typeof inner === 'object' ? inner : {}, rewrite);
    return [child];
  });
  for (const [key, kept] of entries) {
    const text = typeof kept === 'string' ? rewrite(kept) : undefined;
    const name = /^@([^~]*)/.exec(key)?.[1];
    if (name === undefined) {
      const twin = written.get(key);
      if (text !== undefined && !twin) xml.children.push(parseXml(text));
      // Packages that were imported before Millrace had event handlers keep the whole list.
      else if (text !== undefined && twin?.tag === 'DTS:EventHandlers') twin.children.push(...parseXml(text).children);
    } else if (key === whileItIs(`@${name}`, values.get(name))) {
      if (name) assign(xml, { [name]: text });
      else xml.text = text ?? '';
    }
  }
}

/** `rewrite` sees every kept text, so that a rename can reach it. */
export function restoreDifferences(written: XmlElement, rewrite: Rewrite = (kept) => kept): XmlElement {
  apply(written, foreignOf(written.owner).xml ?? {}, rewrite);
  return written;
}
