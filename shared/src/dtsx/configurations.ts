import { type Configuration, freeName, namesOf, type PackageDocument } from '../document/index.ts';
import { dtsidOf } from './carry/foreign.ts';
import { keyed } from './carry/references.ts';
import type { PackageReader } from './package-reader.ts';
import type { PackageWriter } from './package-writer.ts';
import { stored, unlessEmpty } from './settings.ts';
import { type Attributes, dts, dtsAttribute, findAll, integerIn, isTrue, type XmlElement } from './xml/element.ts';

/** By SSIS's ConfigurationType. 3 and 6 are registry entries, and 8 and 10 INI files. */
const types: readonly Pick<Configuration, 'kind' | 'indirect'>[] = [
  { kind: 'parent' },
  { kind: 'file' },
  { kind: 'environment' },
  { kind: 'windows' },
  { kind: 'parent', indirect: true },
  { kind: 'file', indirect: true },
  { kind: 'windows', indirect: true },
  { kind: 'table' },
  { kind: 'windows' },
  { kind: 'table', indirect: true },
  { kind: 'windows', indirect: true },
];

/** Reads `"connection";"table";"filter";`. */
export function parseTableSource(text: string): { connection: string; table: string; filter: string } | undefined {
  const [, connection, table, filter] = /^\s*"(.*?)";"(.*?)";"(.*)";?\s*$/s.exec(text) ?? [];
  return connection && table && filter !== undefined ? { connection, table, filter } : undefined;
}

function readConfiguration(reader: PackageReader, xml: XmlElement, taken: readonly string[]): Configuration {
  const type = types[integerIn(dtsAttribute(xml, 'ConfigurationType')) ?? 0] ?? { kind: 'windows' };
  const text = dtsAttribute(xml, 'ConfigurationString') ?? '';
  const { connection, table, filter } = (type.kind === 'table' && !type.indirect && parseTableSource(text)) || {};
  const name = freeName(dtsAttribute(xml, 'ObjectName') || 'Configuration', taken);
  keyed(xml, keyOfConfiguration(name));
  return {
    name,
    ...type,
    source: table ?? text,
    connection: reader.findConnection(connection, 'sqlserver'),
    filter,
    target: dtsAttribute(xml, 'ConfigurationVariable') || undefined,
    shared: isTrue(dtsAttribute(reader.root, 'SuppressConfigurationWarnings')) || undefined,
    foreign: stored({ dtsid: dtsAttribute(xml, 'DTSID') }),
  };
}

const keyOfConfiguration = (name: string): string => `configuration ${encodeURIComponent(name)}`;

/** After the connections, which a table names. */
export function readConfigurations(
  reader: PackageReader,
): Pick<PackageDocument, 'configurations' | 'disableConfigurations'> {
  const all: Configuration[] = [];
  for (const xml of findAll(reader.root, 'Configurations/Configuration'))
    all.push(readConfiguration(reader, xml, namesOf(all)));
  const isOff = all.length > 0 && !isTrue(dtsAttribute(reader.root, 'EnableConfig'));
  return { configurations: unlessEmpty(all), disableConfigurations: isOff || undefined };
}

function writeConfiguration(writer: PackageWriter, configuration: Configuration): XmlElement {
  const { name, kind, source, indirect, connection, filter = '', target } = configuration;
  const isIndirect = Boolean(indirect) && kind !== 'environment';
  const namesTable = kind === 'table' && !indirect;
  if (namesTable && connection) writer.use(connection);
  const xml = dts('Configuration', {
    ConfigurationString: namesTable
      ? `"${writer.connection(connection)?.name ?? ''}";"${source}";"${filter}";`
      : source,
    ConfigurationType:
      types.findIndex((each) => each.kind === kind && Boolean(each.indirect) === isIndirect) || undefined,
    ConfigurationVariable: kind !== 'file' && kind !== 'table' && target,
    CreationName: '',
    DTSID: dtsidOf(keyOfConfiguration(name), configuration),
    ObjectName: name,
  });
  return keyed(xml, keyOfConfiguration(name), configuration);
}

/** Before the connections, since a table uses one. SSIS has no switch for a single configuration. */
export function writeConfigurations(writer: PackageWriter): { attributes: Attributes; element?: XmlElement } {
  const { configurations = [], disableConfigurations } = writer.document;
  for (const { name, foreign } of configurations.filter(({ disabled }) => disabled)) {
    const fate = foreign ? 'is written as it was imported, and SSIS will apply it' : 'is left out';
    writer.note(`SSIS cannot switch off one configuration, so ${name} ${fate}.`, {});
  }
  const written = configurations.filter(({ disabled, foreign }) => !disabled || foreign);
  if (written.length === 0) return { attributes: {} };
  return {
    attributes: { EnableConfig: !disableConfigurations && 'True' },
    element: dts(
      'Configurations',
      {},
      written.map((each) => writeConfiguration(writer, each)),
    ),
  };
}
