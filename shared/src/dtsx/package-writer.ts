import { type Analysis, analyze, connectionOf, type Environment } from '../analysis/index.ts';
import { type Connection, type Id, type PackageDocument, variablesInScope } from '../document/index.ts';
import type { DataType } from '../types/index.ts';
import { dtsidOf, foreignOf, variableGuidOf } from './carry/foreign.ts';
import type { ExportNote, ReportPlace } from './report.ts';
import type { Owner, XmlElement } from './xml/element.ts';

/** How a component reads or writes its file. In SSIS that belongs to the connection manager. */
export interface FileLayout {
  readonly class: string;
  /** The inner element of the connection manager, for a file at this path. */
  element(path: string): XmlElement;
}

export interface ConnectionUse {
  readonly component: Owner & { readonly name: string };
  /** The component's `connection` element, which is filled in once the connection managers are known. */
  readonly slot: XmlElement;
  readonly layout?: FileLayout;
}

/** One document's way into XML: what the writers of its parts share. */
export class PackageWriter {
  readonly analysis: Analysis;
  /** Whether it is written for SSIS 2012, as it was imported. */
  readonly isLegacy: boolean;
  readonly notes: ExportNote[] = [];
  readonly refusals: ExportNote[] = [];
  /** Every connection that something refers to. */
  readonly uses = new Map<Id, ConnectionUse[]>();

  constructor(
    readonly document: PackageDocument,
    readonly environment: Environment,
    /** An import writes the document too, to see what the model leaves out. */
    readonly purpose: 'import' | 'export',
  ) {
    this.analysis = analyze(document, environment);
    this.isLegacy = foreignOf(document).format === 6;
  }

  connection(id: Id | undefined): Connection | undefined {
    return id === undefined ? undefined : connectionOf(this.document, this.environment, id);
  }

  use(id: Id, ...uses: ConnectionUse[]): void {
    this.uses.set(id, [...(this.uses.get(id) ?? []), ...uses]);
  }

  /** How a task refers to a connection. */
  connectionGuid(id: Id | undefined): string | undefined {
    if (!id || !this.connection(id)) return undefined;
    this.use(id);
    return dtsidOf(id, this.connection(id));
  }

  /** A variable or parameter, by its qualified name. */
  variable(name: string, scope: Id): { readonly dtsid: string; readonly type: DataType } | undefined {
    const [namespace, bare] = name.split('::');
    const { parameters } = namespace === '$Project' ? this.environment.workspace : this.document;
    const variable = variablesInScope(this.document, scope).get(name);
    const [id, found] = namespace?.startsWith('$')
      ? (Object.entries(parameters).find(([, each]) => each.name === bare) ?? [])
      : [variable?.id, variable];
    if (!id || !found) return undefined;
    return { dtsid: variable ? dtsidOf(id, found) : variableGuidOf(dtsidOf(id, found)), type: found.type };
  }

  note(message: string, place: ReportPlace): void {
    this.notes.push({ message, place });
  }

  refuse(message: string, place: ReportPlace): void {
    this.refusals.push({ message, place });
  }
}
