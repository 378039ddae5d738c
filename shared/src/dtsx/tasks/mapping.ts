import type { Id, Task } from '../../document/index.ts';
import type { PackageReader } from '../package-reader.ts';
import type { PackageWriter } from '../package-writer.ts';
import type { ExpressibleProperties, PropertyExpressions } from '../property-expressions.ts';
import type { Settings } from '../settings.ts';
import { dts, type XmlElement } from '../xml/element.ts';

export interface TaskReading {
  readonly reader: PackageReader;
  readonly id: Id;
  readonly task: Task;
  readonly xml: XmlElement;
  readonly expressions: PropertyExpressions;
  /** Its own locale, or the one that it inherits. */
  readonly lcid: number;
}

export interface TaskWriting<Values> {
  readonly writer: PackageWriter;
  readonly id: Id;
  readonly task: Task;
  readonly xml: XmlElement;
  readonly properties: Values;
}

/** One of SSIS's tasks or containers, in both directions. */
export interface TaskMapping<Values = unknown> {
  readonly kind: string;
  /** Its ExecutableType, and the one that SSIS 2012 has if that is another. */
  readonly classes: readonly [current: string, legacy?: string];
  readonly expressions?: ExpressibleProperties;
  /** The properties that SSIS lacks, whose expressions `write` exports in a way of its own. */
  readonly exportsExpressions?: readonly string[];
  /** Foreach loops have these on their enumerator. */
  readonly enumeratorExpressions?: ExpressibleProperties;
  matches(xml: XmlElement): boolean;
  /** The task's properties. It calls `unsupported` for a use that Millrace lacks. */
  read(reading: TaskReading): Settings;
  /** Adds what is its own to the task's element. */
  write(writing: TaskWriting<Values>): void;
}

export const objectData = (content: XmlElement): XmlElement => dts('ObjectData', {}, [content]);

/** How SSIS 2012 names a class that is written in .NET. */
export const managedClass = (type: string, assembly: string): string =>
  `Microsoft.SqlServer.Dts.${type}, Microsoft.SqlServer.${assembly}, Version=11.0.0.0, Culture=neutral, PublicKeyToken=89845dcd8080cc91`;

/** SSIS also takes `:=` for the `=` of an assignment. */
export const readAssignment = (text: string | undefined): string | undefined =>
  text?.replace(/^(\s*@(?:\[[^\]]*\]|\w+)\s*):=/, '$1=');
