import type { ConnectionManager } from './connection.ts';
import type { Suggested } from './kinds.ts';
import type { EventName } from './tasks.ts';

export interface LogProviderOptions {
  readonly name: string;
  /** `database` writes to the table `sysssislog`. */
  readonly kind: 'textFile' | 'xmlFile' | 'database' | 'runLog';
  readonly connection?: ConnectionManager | string;
  /** Gives the name of the connection as the package starts. */
  readonly connectionExpression?: string;
  readonly description?: string;
  /** Nothing is written to it. */
  readonly disabled?: boolean;
}

/** A place that the package and its tasks can log to. */
export interface LogProvider {
  readonly id: string;
  readonly name: string;
  configure(changes: Partial<LogProviderOptions>): void;
  remove(): void;
}

export type LogColumn =
  'Computer' | 'Operator' | 'SourceName' | 'SourceID' | 'ExecutionID' | 'MessageText' | 'DataBytes';

/** What is logged, and where. */
export interface Logging {
  readonly providers: readonly (LogProvider | string)[];
  readonly events: readonly Suggested<EventName | 'OnPipelineRowsSent'>[];
  /** All events but those are logged. */
  readonly excludesEvents?: boolean;
  /** By event. */
  readonly omittedColumns?: Readonly<Record<string, readonly LogColumn[]>>;
}
