import { columnNumber, type PortRef, type Side } from '../../document/index.ts';
import { assign, descendants, findAll, type Owner, type XmlElement } from '../xml/element.ts';

/*
 * SSIS builds its refIds from names, so a rename changes every reference. Between import and export, elements have
 * keys instead, which are the model's ids wherever it has one. RefIds are worked out last, from the finished tree.
 */

const keyAttribute = '_key';

export const keyOf = (xml: XmlElement | undefined): string | undefined => xml?.attributes[keyAttribute];

export function keyed(xml: XmlElement, key: string, owner?: Owner): XmlElement {
  xml.owner = owner;
  return assign(xml, { [keyAttribute]: key });
}

export const portKey = (side: Side, { component, port }: PortRef): string =>
  `${component}/${side}/${port.replace(/[%{}"]/g, encodeURIComponent)}`;

/** Of a column that SSIS makes anew on an output, where the model's keeps its lineage id. */
export const copyKey = (output: PortRef, lineageId: string): string => `${portKey('output', output)}/${lineageId}`;

/** How SSIS says "no column": with an invalid id within the data flow. */
const noColumnSuffix = '\\0:invalid';
export const noColumn = (flowKey: string): string => flowKey + noColumnSuffix;

export const refIdOf = ({ attributes }: XmlElement): string | undefined => attributes.refId ?? attributes['DTS:refId'];

export const nameOf = ({ attributes }: XmlElement): string | undefined =>
  (attributes.name || attributes.cachedName) ??
  attributes.name ??
  attributes['DTS:ObjectName'] ??
  attributes['DTS:EventName'];

const refIdAttribute = ({ tag }: XmlElement): string => (tag.startsWith('DTS:') ? 'DTS:refId' : 'refId');

/** By tag: the collection that a refId names, or none for what follows a backslash. */
const collections = new Map([
  ['DTS:Executable', ''],
  ['DTS:EventHandler', 'EventHandlers'],
  ['DTS:ConnectionManager', 'ConnectionManagers'],
  ['DTS:PrecedenceConstraint', 'PrecedenceConstraints'],
  ['component', ''],
  ['connection', 'Connections'],
  ['input', 'Inputs'],
  ['output', 'Outputs'],
  ['inputColumn', 'Columns'],
  ['outputColumn', 'Columns'],
  ['externalMetadataColumn', 'ExternalColumns'],
  ['path', 'Paths'],
]);

/** Calls `settle` with the refId that each element's name gives it. It answers with the one that the element has. */
function deriveRefIds(root: XmlElement, settle: (xml: XmlElement, derived: string) => string): void {
  const taken = new Set<string>();
  const lastNumbers = new Map<string, number>();
  const visit = (xml: XmlElement, parent: string, isInPipeline: boolean): void => {
    const [collection, name] = [collections.get(xml.tag), nameOf(xml)];
    let refId = parent;
    if (xml === root) refId = settle(xml, 'Package');
    else if (collection !== undefined && name !== undefined && (isInPipeline || xml.tag.startsWith('DTS:'))) {
      const spelled = (label: string): string =>
        collection ? `${parent}.${collection}[${label}]` : `${parent}\\${label}`;
      let number = lastNumbers.get(spelled(name)) ?? 0;
      while (taken.has(spelled(`${name}${number || ''}`))) number++;
      refId = settle(xml, spelled(`${name}${number || ''}`));
      taken.add(refId);
      lastNumbers.set(spelled(name), number);
    }
    for (const child of xml.children) visit(child, refId, isInPipeline || xml.tag === 'pipeline');
  };
  visit(root, '', false);
}

const referringAttributes = new Set(
  `lineageId synchronousInputId externalMetadataColumnId startId endId connectionManagerID connectionManagerRefId
   DTS:From DTS:To design-time-name Id ParentId`.split(/\s+/),
);

/** Rewrites each `#{reference}` of a property. A string in an expression is only text. */
export const replaceEmbedded = (text: string, replace: (reference: string) => string): string =>
  text.replace(/"(?:[^"\\]|\\.)*"|#\{([^{}]*(?:\{[^{}]*\}[^{}]*)*)\}/gs, (found, reference?: string) =>
    reference === undefined ? found : `#{${replace(reference)}}`,
  );

function replaceReferences(all: readonly XmlElement[], replaceWhole: (reference: string) => string): void {
  const replace = (reference: string): string =>
    reference.endsWith(noColumnSuffix)
      ? noColumn(replaceWhole(reference.slice(0, -noColumnSuffix.length)))
      : replaceWhole(reference);
  for (const xml of all) {
    for (const [name, value] of Object.entries(xml.attributes))
      if (referringAttributes.has(name)) xml.attributes[name] = replace(value);
    if (xml.tag !== 'property' || !xml.text.includes('#{')) continue;
    // An XML property has its references within quotes.
    xml.text = /^\s*</.test(xml.text)
      ? xml.text.replace(/#\{[^{}]*\}/g, (found) => replaceEmbedded(found, replace))
      : replaceEmbedded(xml.text, replace);
  }
}

/** An expression on a data flow starts with the name of its component: `[Lookup].[SqlCommand]`. */
export const componentTarget = (key: string | undefined): string => `#{${key}}.`;
const writtenTarget = (component: XmlElement): string => `[${nameOf(component)}].`;

function replaceTargets(flow: XmlElement, targets: (component: XmlElement) => [from: string, to: string]): void {
  const pairs = findAll(flow, 'ObjectData/pipeline/components/component').filter(keyOf).map(targets);
  for (const { attributes } of findAll(flow, 'PropertyExpression')) {
    const name = attributes['DTS:Name'] ?? '';
    const pair = pairs.find(([from]) => name.startsWith(from));
    if (pair) attributes['DTS:Name'] = pair[1] + name.slice(pair[0].length);
  }
}

const isExecutable = ({ tag }: XmlElement): boolean => tag === 'DTS:Executable';

export function indexByRefId(root: XmlElement): Map<string, XmlElement> {
  return new Map(descendants(root).flatMap((xml) => (refIdOf(xml) ? [[refIdOf(xml) ?? '', xml]] : [])));
}

/** Turns an imported tree's refIds into keys. `outside` has the keys of refIds that are defined in other files. */
export function replaceRefIds(
  root: XmlElement,
  outside: ReadonlyMap<string, string>,
  identify: (xml: XmlElement) => string,
): void {
  const [all, byRefId] = [descendants(root), indexByRefId(root)];
  replaceReferences(all, (reference) => {
    const target = byRefId.get(reference);
    if (!target) return outside.get(reference) ?? reference;
    return keyOf(target) ?? identify(target);
  });
  for (const flow of all.filter(isExecutable))
    replaceTargets(flow, (component) => [writtenTarget(component), componentTarget(keyOf(component))]);
  deriveRefIds(root, (xml, derived) => {
    const refId = refIdOf(xml) ?? derived;
    // Constraints of one name are numbered by their order, which the model does not keep.
    const isNumbered = xml.tag === 'DTS:PrecedenceConstraint' && !refId.endsWith(`[${nameOf(xml)}]`);
    if (refId === derived && !isNumbered) assign(xml, { [refIdAttribute(xml)]: undefined });
    return refId;
  });
  // Only the layout refers to a path, and that is written afresh.
  for (const xml of all) if (xml.tag === 'path' && xml.attributes.startId) delete xml.attributes.refId;
}

/** How SSIS marks a reference to something that has been deleted. */
export const invalidRefId = (key: string): string =>
  /^[a-z\d-]+-[a-z\d]{6}($|[./])/.test(key) ? `Package\\${columnNumber(key)}:invalid` : key;

/** The reverse, though elements keep their keys. `outside` gives the refId for a key that no element has. */
export function restoreRefIds(root: XmlElement, outside: (key: string) => string): void {
  const all = descendants(root);
  const byKey = new Map(all.map((xml) => [keyOf(xml), xml]));
  for (const { tag, attributes } of all) {
    if (tag === 'path' && attributes.startId)
      attributes.name ??= byKey.get(attributes.startId)?.attributes.name ?? 'Path';
  }
  deriveRefIds(root, (xml, derived) => refIdOf(assign(xml, { [refIdAttribute(xml)]: refIdOf(xml) ?? derived })) ?? '');
  for (const flow of all.filter(isExecutable)) {
    replaceTargets(flow, (component) => [componentTarget(keyOf(component)), writtenTarget(component)]);
    flow.children = flow.children.filter(({ attributes }) => !attributes['DTS:Name']?.startsWith('#{'));
  }
  const refIds = new Map(all.map((xml) => [keyOf(xml), refIdOf(xml)]));
  replaceReferences(all, (key) => refIds.get(key) ?? outside(key));
}

export function removeKeys(root: XmlElement): void {
  for (const xml of descendants(root)) delete xml.attributes[keyAttribute];
}
