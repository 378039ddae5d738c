import { ssisBehaviour } from '../../components/index.ts';
import { type Component, type Id, legalName, type Properties } from '../../document/index.ts';
import { fieldsOf, parseSettings } from '../../fields/index.ts';
import { lcidOf, localeOf } from '../../types/index.ts';
import { foreignOf } from '../carry/foreign.ts';
import { componentTarget, keyed } from '../carry/references.ts';
import { placeholderWriting } from '../components/placeholder.ts';
import { componentMappings } from '../components/registry.ts';
import { providerOf } from '../connections/mapping.ts';
import { longestText } from '../data-types.ts';
import type { PackageWriter } from '../package-writer.ts';
import { expressionElement, ssisExpressions } from '../property-expressions.ts';
import { defaultLcid, lcidIn } from '../settings.ts';
import type { TaskWriting } from '../tasks/mapping.ts';
import { assign, childOf, descendants, element, type XmlElement } from '../xml/element.ts';
import { classIdOf, managedTypeOf } from './classes.ts';
import { ComponentWriter } from './component-writer.ts';
import { componentExpressions } from './expressible.ts';
import type { ComponentMapping } from './mapping.ts';

/** What it was imported as, for as long as that suits its kind and its connection. */
function mappingFor(writer: PackageWriter, component: Component | undefined): ComponentMapping | undefined {
  const was = foreignOf(component).class;
  if (component?.kind === placeholderWriting.kind) return was ? placeholderWriting : undefined;
  const ofKind = componentMappings.filter(({ kind }) => kind === component?.kind);
  const connection = writer.connection(component?.connection);
  const original = ofKind.find(({ classes }) => classes[0] === was);
  const suits = ({ provider }: ComponentMapping): boolean => provider === providerOf(connection);
  const isKnown = connection !== undefined && foreignOf(connection).project !== 'missing';
  return original && (!isKnown || suits(original)) ? original : (ofKind.find(suits) ?? ofKind[0]);
}

/** Tells of the settings for which SSIS has no choice, and refuses those that it lacks. */
function checkSettings(writer: ComponentWriter<Properties>): void {
  const { mapping, properties, component, view } = writer;
  const fields = fieldsOf(view.surroundings.definition.properties).filter(({ when }) => when?.(properties) ?? true);
  const differing = (expected: Properties = {}): string[] =>
    fields.flatMap(({ name, label }) =>
      name in expected && (properties[name] ?? expected[name]) !== expected[name] ? [`"${label}"`] : [],
    );
  for (const label of differing(mapping.lacks)) writer.refuse(`uses ${label}, which SSIS lacks. Set it back.`);
  const { locale: _, decimalSeparator: __, ...behaviour } = ssisBehaviour(component.kind, defaultLcid);
  const lost = differing({ ...behaviour, ...mapping.fixed });
  if (lost.length > 0)
    writer.note(`SSIS has no choice of ${lost.join(', ')}, so ${component.name} will do as SSIS does.`);
  if (writer.bounded.size > 0 && !component.foreign) {
    const names = [...writer.bounded].join(', ');
    writer.note(`SSIS limits text, so in ${component.name} these hold ${longestText} characters at most: ${names}.`);
  }
}

function writeConnection(writer: ComponentWriter): void {
  const { mapping, component, layout } = writer;
  const connection = writer.package.connection(component.connection);
  if (!mapping.connection) return;
  const name = connection?.kind === 'cache' ? 'CacheConnection' : mapping.connection[0];
  const slot = element('connection', { name });
  childOf(writer.xml, 'connections').children.push(slot);
  if (!connection || !component.connection) return;
  writer.package.use(component.connection, { component, slot, layout });
  const isKnown = foreignOf(connection).project !== 'missing';
  if (mapping.provider && isKnown && providerOf(connection) !== mapping.provider)
    writer.refuse(
      `needs an OLE DB connection in SSIS, and ${connection.name} is ${providerOf(connection)}. Add another.`,
    );
}

function writeIdentity(writer: ComponentWriter<Properties>): void {
  const { mapping, component, properties } = writer;
  const { isLegacy, document } = writer.package;
  const { title, legacyVersion = mapping.version } = mapping;
  const version = (isLegacy ? legacyVersion : mapping.version) || undefined;
  assign(writer.xml, {
    description: component.description ?? title,
    name: legalName(component.name),
    validateExternalMetadata: component.validateExternalMetadata === false && 'False',
  });
  if (mapping === placeholderWriting) return;
  const inherited = localeOf(lcidIn(document.systemValues?.LocaleID) ?? defaultLcid);
  const managedType = managedTypeOf(mapping, isLegacy);
  if (managedType) writer.add('UserComponentTypeName', managedType);
  assign(writer.xml, {
    componentClassID: classIdOf(mapping, isLegacy),
    contactInfo: `${title};Microsoft Corporation; Microsoft SQL Server; (C) Microsoft Corporation; All Rights Reserved; http://www.microsoft.com/sql/support;${version ?? 0}`,
    localeId:
      writer.xml.attributes.localeId ?? ((properties.locale ?? inherited) !== inherited && lcidOf(properties.locale)),
    usesDispositions: mapping.usesDispositions && 'true',
    version,
  });
}

/** Nothing, for one that is refused as a whole. */
export function writeComponent(flow: TaskWriting<unknown>, id: Id): XmlElement | undefined {
  const { writer: outer, task } = flow;
  const [component, analysis] = [task.components[id], outer.analysis.components.get(id)];
  if (!component || !analysis) return undefined;
  const { definition, view } = analysis;
  const mapping = mappingFor(outer, component);
  const place = { task: flow.id, component: id };
  if (!mapping || analysis.status === 'VS_ISCORRUPT') {
    const cause = mapping ? 'is damaged' : `is a ${definition.title}, which SSIS cannot run`;
    outer.refuse(`${component.name} ${cause}. Replace it with other components.`, place);
    return undefined;
  }
  const properties = parseSettings(definition.properties, component.properties).values as Properties;
  const mappingAt = (other: Id): ComponentMapping | undefined => mappingFor(outer, task.components[other]);
  const writer = new ComponentWriter(flow, id, component, properties, view, mapping, mappingAt);
  mapping.write?.(writer);
  writeIdentity(writer);
  writeConnection(writer);
  checkSettings(writer);
  const remaining = Object.entries(component.propertyExpressions ?? {}).filter(
    ([property]) => !mapping.ownExpressions?.includes(property),
  );
  const owner = { name: component.name, propertyExpressions: Object.fromEntries(remaining) };
  for (const [name, text] of ssisExpressions(outer, owner, componentExpressions(mapping, component), place))
    flow.xml.children.push(expressionElement(`${componentTarget(id)}[${name}]`, text));
  keyed(writer.xml, id, component);
  // What was kept of one of SSIS's components does not fit another.
  if (foreignOf(component).class !== mapping.classes[0])
    for (const xml of descendants(writer.xml)) xml.owner = undefined;
  return writer.xml;
}
