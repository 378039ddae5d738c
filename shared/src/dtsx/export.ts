import { produce } from 'immer';
import type { Environment } from '../analysis/index.ts';
import { applyHeld, type Inert, isStillHeld, type PackageDocument } from '../document/index.ts';
import { listOf } from '../wording/index.ts';
import { isOmitted, restoreDifferences } from './carry/patch.ts';
import { invalidRefId, nameOf, removeKeys, restoreRefIds } from './carry/references.ts';
import { renamer, renamesIn } from './carry/renames.ts';
import { projectRefId } from './connections/mapping.ts';
import { writeLayout } from './layout/write-layout.ts';
import { writePackage } from './package.ts';
import { PackageWriter } from './package-writer.ts';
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
const ordered = new Set([
  'DTS:Executable',
  'DTS:EventHandler',
  'DTS:ConnectionManager',
  'component',
  'input',
  'output',
]);

function tidy(root: XmlElement): void {
  const rank = ({ tag }: XmlElement): number => childOrder.indexOf(localName(tag));
  for (const xml of descendants(root)) {
    xml.children = xml.children.filter((child) => !isOmitted(child));
    if (ordered.has(xml.tag)) xml.children.sort((a, b) => rank(a) - rank(b));
  }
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

/** The whole package, with its keys still on its elements. `dangling` spells a reference to what is not written. */
export function assemblePackage(writer: PackageWriter, name: string, dangling = invalidRefId): XmlElement {
  const { document, environment, isLegacy } = writer;
  const root = restoreDifferences(writePackage(writer, name), renamer(renamesIn(document, environment.workspace)));
  const holder = childOf(root, 'DTS:DesignTimeProperties');
  const drawing = assign(childOf(holder, 'Objects'), { Version: isLegacy ? 'sql11' : 8 });
  drawing.children.unshift(...writeLayout(document));
  tidy(root);
  restoreRefIds(root, (key) => {
    const connection = writer.connection(key);
    return connection ? projectRefId(connection.name) : dangling(key);
  });
  refuseForbiddenText(writer, root, name);
  Object.assign(holder, { text: printDocument(drawing), children: [] });
  return root;
}

const heldIn = (document: PackageDocument): Inert[] =>
  [document, ...Object.values(document.tasks)]
    .flatMap(({ inert = [] }) => inert)
    .filter(({ held }) => held && isStillHeld(document, held));

/** What is switched off only because Millrace once lacked it goes back to SSIS as it came. */
export const withHeldSettings = (document: PackageDocument): PackageDocument =>
  produce(document, (draft: PackageDocument) => {
    for (const { held } of heldIn(document)) if (held) applyHeld(draft, held);
  });

/** Writes a document as a .dtsx file: of format 8, unless it was imported from format 6. */
export function exportPackage(
  document: PackageDocument,
  { name, environment }: ExportOptions,
): ExportedPackage | { readonly refusals: readonly ExportNote[] } {
  const writer = new PackageWriter(withHeldSettings(document), environment, 'export');
  const held = [...new Set(heldIn(document).map(({ name }) => name))];
  if (held.length > 0)
    writer.note(`SSIS will use what the original has and is switched off here: ${listOf(held)}.`, {});
  const files = orFault(() => {
    const root = assemblePackage(writer, name);
    removeKeys(root);
    const text = printFile(root);
    return { text, projectFiles: writeProjectFiles(writer, text) };
  });
  if ('fault' in files) {
    const message = 'The XML that the package keeps from its import is damaged. Restore the file, or import it again.';
    return { refusals: [{ message, place: {} }] };
  }
  return writer.refusals.length > 0 ? { refusals: writer.refusals } : { ...files, notes: writer.notes };
}
