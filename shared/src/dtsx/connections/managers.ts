import { expressibleFieldsOfConnection } from '../../analysis/index.ts';
import { connectionKindOf } from '../../connections/index.ts';
import { type Connection, freeName, type Id, type Inert } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { dtsidOf, fingerprint, foreignOf, guidFrom, remember } from '../carry/foreign.ts';
import { restoreDifferences } from '../carry/patch.ts';
import { keyed } from '../carry/references.ts';
import type { PackageReader } from '../package-reader.ts';
import type { ConnectionUse, FileLayout, PackageWriter } from '../package-writer.ts';
import {
  type ExpressibleProperties,
  expressionElement,
  PropertyExpressions,
  ssisExpressions,
} from '../property-expressions.ts';
import { byName, stored, unlessEmpty } from '../settings.ts';
import { assign, dts, dtsAttribute, find, isTrue, type XmlElement } from '../xml/element.ts';
import { printElement } from '../xml/print.ts';
import { cache } from './cache.ts';
import { database } from './database.ts';
import {
  connectionStringWithin,
  dropStaleDataRows,
  file,
  fileExpressions,
  ignoresRowDelimiter,
  isWorkbookClass,
  isWorkbookOverAdoNet,
  pathExpressionFrom,
  pathOf,
} from './file.ts';
import type { ConnectionMapping } from './mapping.ts';
import { smtp } from './smtp.ts';

const mappings = [database, file, cache, smtp];
const mappingOf = ({ kind }: Pick<Connection, 'kind'>): ConnectionMapping | undefined =>
  mappings.find(({ kinds }) => kinds.includes(kind));

/** SSIS's names for the properties that a connection has as a manager of this class. */
export function connectionExpressions(kind: string, className = ''): ExpressibleProperties {
  const all = (kind === 'file' && fileExpressions[className]) || mappingOf({ kind })?.expressions || {};
  const fields = expressibleFieldsOfConnection(kind);
  return Object.fromEntries(Object.entries(all).filter(([property]) => fields.some(({ name }) => name === property)));
}

function claimExpressions(expressions: PropertyExpressions, kind: string, className: string): Record<string, string> {
  const claimed = expressions.claim(connectionExpressions(kind, className));
  if (kind !== 'file' || !isWorkbookClass(className) || claimed.path) return claimed;
  const { whole } = expressions.claim({ whole: 'ConnectionString' });
  return whole ? { ...claimed, path: pathExpressionFrom(whole) } : claimed;
}

/** Adds the connection, and gives back its property expressions that have no effect. */
export function readManager(reader: PackageReader, xml: XmlElement, project?: 'imported'): Inert[] {
  const [name, creationName] = [dtsAttribute(xml, 'ObjectName') ?? '', dtsAttribute(xml, 'CreationName') ?? ''];
  const className = creationName.split(':')[0] ?? '';
  const inner = find(xml, 'ObjectData')?.children[0];
  const mapping = isWorkbookOverAdoNet(creationName, inner)
    ? file
    : mappings.find(({ classes }) => classes.includes(className));
  const read = mapping?.read(inner, creationName);
  const kind = connectionKindOf(read?.kind ?? '');
  const { values: settings } = kind ? parseSettings(kind.settings, stored(read?.settings ?? {})) : { values: {} };
  const expressions = new PropertyExpressions(xml);
  const isIgnored = expressions.has('RowDelimiter') && ignoresRowDelimiter(inner);
  if (isIgnored) expressions.ignore('RowDelimiter');
  const propertyExpressions = unlessEmpty({
    ...claimExpressions(expressions, kind?.kind ?? '', className),
    // A workspace has no list of inert things, so these stay under SSIS's names, which validation refuses.
    ...(project && mapping && expressions.unmodelled()),
  });
  const hadSecret = reader.claimSecret(xml, name);
  const needsSecret = kind?.secretLabel?.(settings) !== undefined && !propertyExpressions?.password;
  const id = reader.identify(xml);
  reader.managers.set(id, xml);
  reader.document.connections[id] = {
    name,
    kind: kind?.kind ?? 'placeholder',
    settings: stored(kind ? settings : { title: className }),
    secret: hadSecret || needsSecret ? name : undefined,
    shared: project && true,
    retainSameConnection: (mapping === database && isTrue(dtsAttribute(inner, 'Retain'))) || undefined,
    propertyExpressions,
    foreign: stored({
      class: className,
      dtsid: dtsAttribute(xml, 'DTSID'),
      options: read?.options === undefined ? undefined : { [read.kind]: read.options },
      project,
    }),
  };
  for (const note of read?.notes ?? [])
    reader.note('behaviour', `The connection string of ${name} does not come over whole. ${note}`, { connection: id });
  if (isIgnored) {
    const message = `The expression for RowDelimiter of ${name} has no effect, as in SSIS: its last column ends each row.`;
    reader.note('behaviour', message, { connection: id });
  }
  return mapping && !project ? expressions.inert(`[${name}].`) : [];
}

function managerElement(connection: Connection, layout?: FileLayout, note = (_: string): void => {}): XmlElement {
  const written = mappingOf(connection)?.write(connection, note);
  const inner = layout?.element(pathOf(connection)) ?? written?.inner;
  if (layout && inner) dropStaleDataRows(connection, inner);
  const attributes = { CreationName: layout?.class ?? written?.creationName, ObjectName: connection.name };
  return dts('ConnectionManager', attributes, [inner && dts('ObjectData', {}, [inner])]);
}

/** The inner element of a connection's manager, as its file had it. Its file's layout is in there. */
export function innerElementOf(reader: PackageReader, id: Id | undefined): XmlElement | undefined {
  const connection = reader.connection(id);
  if (!id || !connection) return undefined;
  const xml = reader.managers.get(id) ?? restoreDifferences(keyed(managerElement(connection), id, connection));
  return find(xml, 'ObjectData/ConnectionManager');
}

export function writeManager(writer: PackageWriter, id: Id, connection: Connection, layout?: FileLayout): XmlElement {
  const [mapping, place] = [mappingOf(connection), { connection: id }];
  if (!mapping && connection.foreign === undefined)
    writer.refuse(`SSIS has no connection manager like ${connection.name}. Remove it, or change its kind.`, place);
  const xml = managerElement(connection, layout, (message) => writer.note(message, place));
  const className = dtsAttribute(xml, 'CreationName')?.split(':')[0];
  const unmodelled = Object.keys(connection.propertyExpressions ?? {}).filter((name) => /^[A-Z]/.test(name));
  const properties = {
    ...connectionExpressions(connection.kind, className),
    ...Object.fromEntries(unmodelled.map((name) => [name, name])),
  };
  const expressions = ssisExpressions(writer, connection, properties, place);
  const elements = expressions.map(([name, text]) => {
    const whole = isWorkbookClass(className) && name === properties.path ? connectionStringWithin(text) : undefined;
    return whole ? expressionElement('ConnectionString', whole) : expressionElement(name, text);
  });
  xml.children.unshift(...elements);
  return keyed(assign(xml, { 'DTS:DTSID': dtsidOf(id, connection) }), id, connection);
}

const layoutPrint = ({ layout }: ConnectionUse): string | undefined =>
  layout && fingerprint(printElement(layout.element('')));

const isAsImported = (use: ConnectionUse): boolean => foreignOf(use.component).fileLayout === layoutPrint(use);

/** One manager for each layout in which the file is used. The connection's own goes to those that are unchanged. */
function managersOf(writer: PackageWriter, id: Id, connection: Connection, names: string[]): XmlElement[] {
  const uses = writer.uses.get(id) ?? [];
  const { project, class: was } = foreignOf(connection);
  if (writer.purpose === 'import') for (const use of uses) remember(use.component, { fileLayout: layoutPrint(use) });
  const laidOut = uses.filter(({ layout }) => layout);
  const first = project ? undefined : (laidOut.find(isAsImported) ?? laidOut[0]);
  const keys = new Map([[first && layoutPrint(first), id]]);
  const layout = first?.layout && was === 'MULTIFLATFILE' ? { ...first.layout, class: was } : first?.layout;
  const managers = project ? [] : [writeManager(writer, id, connection, layout)];
  for (const use of uses) {
    const print = layoutPrint(use);
    let key = print === undefined || isAsImported(use) ? id : keys.get(print);
    if (key === undefined) {
      key = `${id}/${print}`;
      keys.set(print, key);
      const name = freeName(`${connection.name} for ${use.component.name}`, names);
      names.push(name);
      managers.push(writeManager(writer, key, { ...connection, name, foreign: { dtsid: guidFrom(key) } }, use.layout));
    }
    const external = project && key === id && `${dtsidOf(id, connection)}:external`;
    assign(use.slot, { connectionManagerID: external || key, connectionManagerRefId: key });
  }
  return managers;
}

/** The package's connections, and those that it uses of the workspace's, unless they belong to an SSIS project. */
export function writeManagers(writer: PackageWriter): XmlElement {
  const shared = Object.entries(writer.environment.workspace.connections).filter(([id]) => writer.uses.has(id));
  const all = byName({ ...Object.fromEntries(shared), ...writer.document.connections });
  const names = all.map(([, { name }]) => name);
  const managers = all.flatMap(([id, connection]) => managersOf(writer, id, connection, names));
  return dts('ConnectionManagers', {}, managers);
}
