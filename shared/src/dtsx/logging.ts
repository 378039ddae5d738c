import {
  type Executable,
  type Id,
  type Logging,
  type LogProvider,
  type LogProviderKind,
  logColumns,
} from '../document/index.ts';
import { dtsidOf, foreignOf } from './carry/foreign.ts';
import { keyed, nameOf } from './carry/references.ts';
import type { PackageReader } from './package-reader.ts';
import type { PackageWriter } from './package-writer.ts';
import { expressionElement, PropertyExpressions } from './property-expressions.ts';
import { byName, nameFor, stored, unlessEmpty, withoutUndefined } from './settings.ts';
import { descendants, dts, dtsAttribute, element, find, findAll, isTrue, type XmlElement } from './xml/element.ts';

const classes: Record<LogProviderKind, string> = {
  textFile: 'LogProviderTextFile',
  xmlFile: 'LogProviderXMLFile',
  database: 'LogProviderSQLServer',
  runLog: 'LogProviderEventLog',
};
const modes = { enabled: 1, disabled: 2 };
/** SSIS's default FilterKind is the other one. */
const inclusion = '0';

const guidIn = (xml: XmlElement, name: string): string | undefined => dtsAttribute(xml, name)?.toUpperCase();

/** SSIS does not mind that a provider which nothing selects names a connection that is gone. */
function connectionOf(reader: PackageReader, xml: XmlElement, kind: LogProviderKind): Id | undefined {
  const name = dtsAttribute(xml, 'ConfigString');
  const connections = [...Object.values(reader.document.connections), ...Object.values(reader.workspace.connections)];
  const isWanted =
    connections.some((each) => each.name === name) ||
    descendants(reader.root).some((each) => guidIn(each, 'InstanceID') === guidIn(xml, 'DTSID'));
  return isWanted ? reader.findConnection(name, kind === 'database' ? 'sqlserver' : 'file') : undefined;
}

/** After the connections, and before the tasks. */
export function readLogProviders(reader: PackageReader): void {
  for (const xml of findAll(reader.root, 'LogProviders/LogProvider')) {
    const [name, className] = [nameOf(xml) ?? '', dtsAttribute(xml, 'CreationName') ?? ''];
    const kind = nameFor(classes, /^(?:Microsoft|DTS)\.(\w+)(?:\.\d+)?$/.exec(className)?.[1]) ?? 'runLog';
    const provider: LogProvider = {
      name,
      kind,
      description: dtsAttribute(xml, 'Description') || undefined,
      foreign: stored({ dtsid: dtsAttribute(xml, 'DTSID') }),
    };
    if (kind === 'runLog') reader.note('behaviour', `${name} needs Windows, so its entries go to the run's log.`, {});
    else {
      provider.connection = connectionOf(reader, xml, kind);
      provider.connectionExpression = new PropertyExpressions(xml).claim({ name: 'ConfigString' }).name;
    }
    reader.document.logProviders ??= {};
    reader.document.logProviders[reader.identify(xml)] = withoutUndefined(provider);
  }
}

export function writeLogProviders(writer: PackageWriter): XmlElement | undefined {
  const providers = byName(writer.document.logProviders ?? {}).map(([id, provider]) => {
    const { name, kind, connection = '', connectionExpression, description, disabled, foreign } = provider;
    if (writer.connection(connection)) writer.use(connection);
    if (disabled && foreign === undefined) writer.note(`${name} is switched off here, but SSIS will write to it.`, {});
    const attributes = {
      ConfigString: writer.connection(connection)?.name,
      CreationName: writer.isLegacy ? `DTS.${classes[kind]}.3` : `Microsoft.${classes[kind]}`,
      Description: description,
      DTSID: dtsidOf(id, provider),
      ObjectName: name,
    };
    const xml = dts('LogProvider', attributes, [
      connectionExpression !== undefined && expressionElement('ConfigString', connectionExpression),
      dts('ObjectData', {}, [element('InnerObject')]),
    ]);
    return keyed(xml, id, provider);
  });
  return providers.length > 0 ? dts('LogProviders', {}, providers) : undefined;
}

const propertiesNamed = (xml: XmlElement, name: string): XmlElement[] =>
  findAll(xml, 'Property').filter((each) => dtsAttribute(each, 'Name') === name);

function readOmittedColumns(options: XmlElement, events: readonly string[]): Logging['omittedColumns'] {
  const entries = propertiesNamed(options, 'ColumnFilter').flatMap((filter) => {
    const event = dtsAttribute(filter, 'EventName') ?? '';
    const omitted = logColumns.filter((column) => !isTrue(propertiesNamed(filter, column)[0]?.text));
    return events.includes(event) && omitted.length > 0 ? [[event, omitted] as const] : [];
  });
  return unlessEmpty(Object.fromEntries(entries));
}

/** Of the package, a task or an event handler. */
export function readLogging(reader: PackageReader, xml: XmlElement): Pick<Executable, 'loggingMode' | 'logging'> {
  const options = find(xml, 'LoggingOptions');
  if (!options) return {};
  const loggingMode = nameFor(modes, dtsAttribute(options, 'LoggingMode'));
  const known = Object.entries(reader.document.logProviders ?? {});
  const providers = findAll(options, 'SelectedLogProviders/SelectedLogProvider').flatMap(
    (each) => known.find(([, one]) => foreignOf(one).dtsid?.toUpperCase() === guidIn(each, 'InstanceID'))?.[0] ?? [],
  );
  // "2,7,OnError,9,OnWarning": a count, and then each name after its length.
  const filter = propertiesNamed(options, 'EventFilter')[0]?.text.trim() ?? '';
  const events = filter.split(',').filter((_, place) => place > 0 && place % 2 === 0);
  if (providers.length === 0 && events.length === 0) return withoutUndefined({ loggingMode });
  const excludesEvents = dtsAttribute(options, 'FilterKind') !== inclusion || undefined;
  const logging = { providers, events, excludesEvents, omittedColumns: readOmittedColumns(options, events) };
  return withoutUndefined({ loggingMode, logging });
}

export function writeLogging(writer: PackageWriter, { loggingMode, logging }: Executable): XmlElement | undefined {
  if (!loggingMode && !logging) return undefined;
  const { providers = [], events = [], excludesEvents, omittedColumns } = logging ?? {};
  const filter = [events.length, ...events.flatMap((event) => [event.length, event])].join(',');
  const columnFilters = (excludesEvents ? [] : events).map((event) => {
    const kept = logColumns.filter((column) => !omittedColumns?.[event]?.includes(column));
    const columns = kept.map((Name) => dts('Property', { Name }, '-1'));
    return dts('Property', { EventName: event, Name: 'ColumnFilter' }, columns);
  });
  const selected = providers.flatMap((id) => {
    const provider = writer.document.logProviders?.[id];
    return provider ? dts('SelectedLogProvider', { InstanceID: dtsidOf(id, provider) }) : [];
  });
  const attributes = { FilterKind: !excludesEvents && inclusion, LoggingMode: loggingMode && modes[loggingMode] };
  return dts('LoggingOptions', attributes, [
    dts('Property', { DataType: 8, Name: 'EventFilter' }, events.length > 0 ? filter : ''),
    ...columnFilters,
    selected.length > 0 && dts('SelectedLogProviders', {}, selected),
  ]);
}
