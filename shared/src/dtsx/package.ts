import { legalName } from '../document/index.ts';
import { dtsidOf, guidFrom } from './carry/foreign.ts';
import { readConfigurations, writeConfigurations } from './configurations.ts';
import { readManager, writeManagers } from './connections/managers.ts';
import { packageAttributes, readPackageSettings, settingsAttributes } from './executable-settings.ts';
import { readLayout } from './layout/read-layout.ts';
import { readLogProviders, writeLogProviders } from './logging.ts';
import type { PackageReader } from './package-reader.ts';
import type { PackageWriter } from './package-writer.ts';
import { expressionElement, PropertyExpressions, packageExpressions, ssisExpressions } from './property-expressions.ts';
import { Unreadable } from './report.ts';
import { defaultLcid, lcidIn, stored, unlessEmpty, withoutUndefined } from './settings.ts';
import { readContents, readExecutable, writeContents } from './tasks/executables.ts';
import { readParameters, writeParameters } from './variables.ts';
import {
  assign,
  dts,
  dtsAttribute,
  element,
  find,
  findAll,
  integerIn,
  namespaces,
  type XmlElement,
} from './xml/element.ts';

/** The package's attributes that `System::` variables give, by their names there. */
const systemAttributes = {
  PackageID: 'DTSID',
  VersionGUID: 'VersionGUID',
  VersionMajor: 'VersionMajor',
  VersionMinor: 'VersionMinor',
  VersionBuild: 'VersionBuild',
  VersionComments: 'VersionComments',
  CreatorName: 'CreatorName',
  LocaleID: 'LocaleID',
};

const releases: Record<number, string> = { 2: 'SSIS 2005', 3: 'SSIS 2008' };

export function refuseEncrypted(root: XmlElement): void {
  if (!root.tag.endsWith('EncryptedData') && !find(root, 'EncryptedData')) return;
  const remedy = 'Open it in Visual Studio, set its ProtectionLevel to DontSaveSensitive, and save it again.';
  throw new Unreadable('encrypted', `The whole file is encrypted. ${remedy}`);
}

/** 6 or 8. Anything else is refused. */
export function formatOf(root: XmlElement): number {
  refuseEncrypted(root);
  const version = findAll(root, 'Property').find((each) => dtsAttribute(each, 'Name') === 'PackageFormatVersion');
  const format = integerIn(version?.text);
  if (root.tag !== 'DTS:Executable' || format === undefined) {
    const cause =
      root.tag === 'DTS:Executable' ? 'it has no PackageFormatVersion' : `it holds <${root.tag.slice(0, 60)}>`;
    throw new Unreadable('not-a-package', `The file is XML but not an SSIS package: ${cause}. Choose a .dtsx file.`);
  }
  const release = releases[format] ? ` (${releases[format]})` : '';
  const cause = `The package has format ${format}${release}, and Millrace reads formats 6 and 8.`;
  if (format < 6) {
    const remedy =
      'Upgrade it with the SSIS Package Upgrade Wizard, or open and save it in Visual Studio 2012 or later.';
    throw new Unreadable('old-format', `${cause} ${remedy}`);
  }
  if (format > 8) throw new Unreadable('newer-format', `${cause} Save it for SQL Server 2022, or upgrade Millrace.`);
  return format;
}

export function readPackage(reader: PackageReader, format: number): void {
  const { root, document } = reader;
  const ofConnections = findAll(root, 'ConnectionManagers/ConnectionManager').flatMap((xml) =>
    readManager(reader, xml),
  );
  readParameters(reader);
  readLogProviders(reader);
  readContents(reader, root, undefined, lcidIn(dtsAttribute(root, 'LocaleID')) ?? defaultLcid);
  readLayout(reader);
  const values = Object.entries(systemAttributes).map(([name, attribute]) => [
    name,
    dtsAttribute(root, attribute) || undefined,
  ]);
  const expressions = new PropertyExpressions(root);
  const propertyExpressions = unlessEmpty(expressions.claim(packageExpressions));
  Object.assign(document, readExecutable(reader, root, [...expressions.inert(), ...ofConnections]), {
    ...readConfigurations(reader),
    propertyExpressions,
    ...readPackageSettings(root),
    systemValues: withoutUndefined(Object.fromEntries(values)),
    foreign: stored({ format: format === 8 ? undefined : format }),
  });
}

/** Without its layout, and with keys where its refIds will be. */
export function writePackage(writer: PackageWriter, name: string): XmlElement {
  const { document, isLegacy } = writer;
  const className = isLegacy ? 'SSIS.Package.3' : 'Microsoft.Package';
  const values = Object.entries(systemAttributes).flatMap(([variable, attribute]) => {
    const value = document.systemValues?.[variable];
    return value === undefined ? [] : [[attribute, value]];
  });
  const configurations = writeConfigurations(writer);
  const expressions = ssisExpressions(writer, { ...document, name: 'The package' }, packageExpressions, {});
  const attributes = {
    ...configurations.attributes,
    ...settingsAttributes(document),
    ...packageAttributes(document),
    CreationName: className,
    DTSID: dtsidOf(name, document),
    ExecutableType: className,
    LocaleID: defaultLcid,
    // An imported package keeps its own name, whatever its file is called.
    ObjectName: document.foreign === undefined && legalName(name),
    PackageType: 5,
    // DontSaveSensitive, which is the truth about what is written.
    ProtectionLevel: 0,
    VersionGUID: guidFrom(`${name} version`),
    ...Object.fromEntries(values),
  };
  const contents = writeContents(writer, undefined);
  const root = dts('Executable', attributes, [
    dts('Property', { Name: 'PackageFormatVersion' }, isLegacy ? '6' : '8'),
    ...expressions.map(([property, text]) => expressionElement(property, text)),
    configurations.element,
    writeLogProviders(writer),
    writeManagers(writer),
    writeParameters(writer),
    ...contents,
    dts('DesignTimeProperties', {}, [element('Objects')]),
  ]);
  root.owner = document;
  return assign(root, { 'xmlns:DTS': namespaces.DTS });
}
