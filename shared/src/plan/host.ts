import type { Properties } from '../document/common.ts';
import type { Connection } from '../document/connection.ts';
import type { DescribedColumn, Subject } from '../metadata/index.ts';
import type { DataType } from '../types/index.ts';
import type { Guard } from './failures.ts';
import type { Relation } from './relation.ts';
import type { Scalar } from './scalar.ts';
import type { ScriptOutput, ScriptRun } from './script.ts';

/** Ties a column of a relation to a field outside the flow. */
export interface FieldBinding {
  readonly id: string;
  /** An index into the operator's `fields`. */
  readonly field: number;
}

/** Where rows come from or go to. */
export interface Endpoint {
  readonly connectionId: string;
  readonly connection: Connection;
  readonly subject: Subject;
  /** The whole snapshot, in order, whether bound or not. */
  readonly fields: readonly DescribedColumn[];
  readonly bindings: readonly FieldBinding[];
  /** The seconds that a database may take. 0 or absent is no limit. */
  readonly timeout?: number;
}

/**
 * Lets a reader parse a field of numbers or dates itself, where it can tell that they are plainly spelled. It then
 * gives the value in this column, and NULL for the field's text. Otherwise this column is NULL.
 */
export interface Preparsed extends FieldBinding {
  readonly type: DataType;
}

/** Gives every bound field as unbounded text: canonical text from a database, and a file's text as it is spelled. */
export interface Read extends Endpoint {
  readonly op: 'read';
  /** Values for a query's `?` markers. They read no columns. */
  readonly parameters?: readonly Scalar[];
  /** A column for the text of the whole record. */
  readonly rawColumn?: string;
  readonly fileNameColumn?: string;
  readonly preparsed?: readonly Preparsed[];
  /** For a record of the wrong shape. */
  readonly guard?: Guard;
}

/** Stores rows whose bound columns already have their fields' types. Its own result is the rows that it stored. */
export interface Write extends Endpoint {
  readonly op: 'write';
  readonly input: Relation;
  /** For a table, the connector's load options. A file's are in its subject. */
  readonly options?: Properties;
  /** For a row that the database rejects. */
  readonly guard?: Guard;
}

/** Runs its subject's statement for each row, in order, and passes the row on. The fields are the `?` markers. */
export interface Command extends Endpoint {
  readonly op: 'command';
  readonly input: Relation;
  readonly guard?: Guard;
}

/** Passes its rows on, and stores their number in a variable once the flow has succeeded. */
export interface CountInto {
  readonly op: 'countInto';
  readonly input: Relation;
  readonly variable: string;
}

/** Passes its rows on, and stores them in an Object variable once the flow has succeeded. */
export interface CollectInto {
  readonly op: 'collectInto';
  readonly input: Relation;
  readonly variable: string;
  readonly fields: readonly { readonly id: string; readonly name: string }[];
  /** In megabytes. The flow fails if the rows come to more. */
  readonly sizeLimit: number;
}

/** The operators that touch the world outside the engine. */
export type HostOperator = Read | Write | Command | CountInto | CollectInto | ScriptRun | ScriptOutput;
