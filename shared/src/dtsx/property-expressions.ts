import type { Inert, Task } from '../document/index.ts';
import { fieldsInForce, parseSettings } from '../fields/index.ts';
import { taskDefinitionOf } from '../tasks/index.ts';
import type { PackageWriter } from './package-writer.ts';
import type { ReportPlace } from './report.ts';
import { nameFor } from './settings.ts';
import { dts, dtsAttribute, findAll, type XmlElement } from './xml/element.ts';

/** What SSIS calls the properties that can take an expression, by the model's names for them. */
export type ExpressibleProperties = Readonly<Record<string, string>>;

type Expressions = Record<string, string>;

const ofExecutables = {
  disabled: 'Disable',
  name: 'Name',
  description: 'Description',
  delayValidation: 'DelayValidation',
  maxErrors: 'MaximumErrorCount',
  forcedOutcome: 'ForceExecutionResult',
  failParentOnFailure: 'FailParentOnFailure',
  failPackageOnFailure: 'FailPackageOnFailure',
  disableEventHandlers: 'DisableEventHandlers',
  transaction: 'TransactionOption',
  isolationLevel: 'IsolationLevel',
  loggingMode: 'LoggingMode',
};

/** `own` are those of its kind. Where several have one name in SSIS, the one that is in force comes first. */
export function taskExpressions({ kind, properties }: Task, own: ExpressibleProperties = {}): ExpressibleProperties {
  const { properties: schema, connection } = taskDefinitionOf(kind);
  const inForce = fieldsInForce(schema, parseSettings(schema, properties).values).map(({ name }) => name);
  const first = Object.entries(own).filter(([name]) => inForce.includes(name));
  return { ...Object.fromEntries(first), ...ofExecutables, ...(connection && { connection: 'Connection' }), ...own };
}

export const packageExpressions: ExpressibleProperties = {
  ...ofExecutables,
  maxConcurrentExecutables: 'MaxConcurrentExecutables',
  checkpointFile: 'CheckpointFileName',
  checkpointUsage: 'CheckpointUsage',
  saveCheckpoints: 'SaveCheckpoints',
};

/** Labels, tuning, debugging, and how SSIS stores, checks and hosts a package. */
const harmless = new Set(
  `Name Description DelayValidation ValidateExternalMetadata ApplicationName DataSourceID FileUsageType
   DefaultBufferMaxRows DefaultBufferSize AutoAdjustBufferSize BLOBTempStoragePath BufferTempStoragePath EngineThreads
   RunInOptimizedMode MaximumThreads MaxMemoryUsage MaxMemoryUsage64 BatchSize LobChunkSize FetchMethod InsertMethod
   BypassPrepare ExecuteOutOfProcess WindowStyle ThreadHint PackagePriorityClass PackageType ProtectionLevel
   PackagePassword CheckSignatureOnLoad OfflineMode UpdateObjects SuppressConfigurationWarnings SuspendRequired
   DebugMode EnableDump DumpOnAnyError DumpDescriptor IncludeInDebugDump OperationName RequireFullFileName SortedData
   UseWindowsAuthentication Timeout CreatorName CreatorComputerName CreationDate VersionMajor VersionMinor VersionBuild
   VersionComments`.split(/\s+/),
);

/** Whether a property that Millrace does not model, by SSIS's name for it, has no bearing on what a run does. */
export const isHarmless = (name: string): boolean => harmless.has(name.replace(/^.*\.\[(\w+)\]$/s, '$1'));

/** An element's property expressions. Each is claimed by the object that has the property, and the rest are inert. */
export class PropertyExpressions {
  readonly #unclaimed: Map<string, string>;

  constructor(xml: XmlElement | undefined) {
    const all = findAll(xml, 'PropertyExpression');
    this.#unclaimed = new Map(all.map((each) => [dtsAttribute(each, 'Name') ?? '', each.text]));
  }

  claim(properties: ExpressibleProperties, prefix = ''): Expressions {
    const claimed: Expressions = {};
    for (const [name, text] of this.#unclaimed) {
      const bare = prefix ? name.slice(prefix.length).replace(/^\[(.*)\]$/, '$1') : name;
      const property = name.startsWith(prefix) ? nameFor(properties, bare) : undefined;
      if (property === undefined || !text.trim()) continue;
      claimed[property] = text;
      this.#unclaimed.delete(name);
    }
    return claimed;
  }

  /** Keeps one out of the model, where it has no effect in SSIS either. */
  ignore(name: string): void {
    this.#unclaimed.delete(name);
  }

  has(name: string): boolean {
    return this.#unclaimed.has(name);
  }

  /** The unclaimed ones that could change what a run does, by SSIS's names. */
  unmodelled(): Expressions {
    return Object.fromEntries([...this.#unclaimed].filter(([name, text]) => text.trim() && !isHarmless(name)));
  }

  inert(owner = ''): Inert[] {
    return Object.keys(this.unmodelled()).map((name) => ({ kind: 'propertyExpression', name: owner + name }));
  }
}

export const expressionElement = (name: string, text: string): XmlElement =>
  dts('PropertyExpression', { Name: name }, text);

/** Under SSIS's names. One that has none is refused. */
export function ssisExpressions(
  writer: PackageWriter,
  owner: { readonly name: string; readonly propertyExpressions?: Expressions },
  properties: ExpressibleProperties,
  place: ReportPlace,
): [name: string, text: string][] {
  return Object.entries(owner.propertyExpressions ?? {})
    .sort()
    .flatMap(([property, text]): [string, string][] => {
      const name = properties[property];
      if (name) return [[name, text]];
      writer.refuse(`${owner.name} sets ${property} with an expression, which SSIS cannot. Give it a value.`, place);
      return [];
    });
}
