import type { Environment } from '../analysis/index.ts';
import { type PackageDocument, qualifiedName } from '../document/index.ts';
import { foreignOf } from './carry/foreign.ts';
import { isEmptyList, restoreDifferences } from './carry/patch.ts';
import { nameOf, restoreRefIds } from './carry/references.ts';
import { projectRefId } from './connections/mapping.ts';
import { writeLayout } from './layout/write-layout.ts';
import { writePackage } from './package.ts';
import { PackageWriter } from './package-writer.ts';
import { qualifiedParameters } from './parameter-names.ts';
import { type ProjectFile, writeProjectFiles } from './project.ts';
import { type ExportNote, orFault } from './report.ts';
import { assign, childOf, descendants, localName, type XmlElement } from './xml/element.ts';
import { printDocument, printFile } from './xml/print.ts';

interface ExportedPackage {
  readonly text: string;
  readonly projectFiles: readonly ProjectFile[];
  /** What SSIS will do differently. */
  readonly notes: readonly ExportNote[];
}

interface ExportOptions {
  /** The package's name, without an extension. */
  readonly name: string;
  readonly environment: Environment;
}

/** The children of an executable, a component, a port and a connection manager, in the order that SSIS has them. */
const childOrder = `Property PropertyExpression ConnectionManagers Configurations LogProviders PackageParameters
  ForEachEnumerator Variables LoggingOptions Executables PrecedenceConstraints ForEachVariableMappings EventHandlers
  ObjectData DesignTimeProperties properties connections inputs outputs inputColumns outputColumns
  externalMetadataColumns`.split(/\s+/);
const ordered = new Set(['DTS:Executable', 'DTS:ConnectionManager', 'component', 'input', 'output']);
const alwaysWritten = new Set(['DTS:Variables', 'externalMetadataColumns']);

function tidy(root: XmlElement): void {
  const rank = ({ tag }: XmlElement): number => childOrder.indexOf(localName(tag));
  for (const xml of descendants(root)) {
    xml.children = xml.children.filter((child) => !isEmptyList(child) || alwaysWritten.has(child.tag));
    if (ordered.has(xml.tag)) xml.children.sort((a, b) => rank(a) - rank(b));
  }
}

/** Carries the new names of variables and parameters into XML that the model does not reach. */
function renamer({ document, environment }: PackageWriter): (kept: string) => string {
  const all = [
    ...Object.values(document.variables).map((each) => [qualifiedName(each), each] as const),
    ...qualifiedParameters(document, environment.workspace),
  ].map(([name, item]) => ({ name, was: foreignOf(item).name }));
  const unchanged = new Set(all.flatMap(({ name, was }) => (name === was ? [name] : [])));
  const renamed = new Map(all.flatMap(({ name, was }) => (was && !unchanged.has(was) ? [[was, name]] : [])));
  const reference = /(?<=@\[)[^[\]]{1,300}(?=\])|(?<![\p{L}\d_])\$?[\p{L}\d_]+::[\p{L}\d_]+/gu;
  return (kept) => (renamed.size === 0 ? kept : kept.replace(reference, (name) => renamed.get(name) ?? name));
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what XML cannot hold
const forbidden = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;

const namedInRefusals = new Set(['DTS:Executable', 'DTS:Variable', 'DTS:PackageParameter', 'component']);

function refuseForbiddenText(writer: PackageWriter, xml: XmlElement, owner: string): void {
  const name = (namedInRefusals.has(xml.tag) && nameOf(xml)) || owner;
  if ([xml.text, ...Object.values(xml.attributes)].some((text) => forbidden.test(text)))
    writer.refuse(`${name} holds a control character, which XML cannot. Remove it.`, {});
  for (const child of xml.children) refuseForbiddenText(writer, child, name);
}

function printPackage(writer: PackageWriter, name: string): string {
  const { document, environment, isLegacy } = writer;
  const root = restoreDifferences(writePackage(writer, name), renamer(writer));
  const holder = childOf(root, 'DTS:DesignTimeProperties');
  const drawing = assign(childOf(holder, 'Objects'), { Version: isLegacy ? 'sql11' : 8 });
  drawing.children.unshift(...writeLayout(document));
  tidy(root);
  const connections = Object.entries({ ...environment.workspace.connections, ...document.connections });
  restoreRefIds(root, new Map(connections.map(([id, connection]) => [id, projectRefId(connection.name)])));
  refuseForbiddenText(writer, root, name);
  Object.assign(holder, { text: printDocument(drawing), children: [] });
  return printFile(root);
}

/** Writes a document as a .dtsx file: of format 8, unless it was imported from format 6. */
export function exportPackage(
  document: PackageDocument,
  { name, environment }: ExportOptions,
): ExportedPackage | { readonly refusals: readonly ExportNote[] } {
  const writer = new PackageWriter(document, environment, 'export');
  const files = orFault(() => {
    const text = printPackage(writer, name);
    return { text, projectFiles: writeProjectFiles(writer, text) };
  });
  if ('fault' in files) {
    const message = 'The XML that the package keeps from its import is damaged. Restore the file, or import it again.';
    return { refusals: [{ message, place: {} }] };
  }
  return writer.refusals.length > 0 ? { refusals: writer.refusals } : { ...files, notes: writer.notes };
}
