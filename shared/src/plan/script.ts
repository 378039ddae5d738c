import type { DataType } from '../types/index.ts';
import type { Relation } from './relation.ts';

export interface ScriptColumn {
  readonly id: string;
  readonly name: string;
  readonly type: DataType;
  readonly writable: boolean;
}

export interface ScriptPort {
  readonly name: string;
  readonly synchronous: boolean;
  readonly exclusionGroup: number;
  /** The output's own columns. */
  readonly columns: readonly ScriptColumn[];
}

/** Runs a script once over its input. It has no rows of its own: each of its outputs is a `ScriptOutput`. */
export interface ScriptRun {
  readonly op: 'script';
  readonly input?: Relation;
  readonly source: string;
  readonly inputColumns: readonly ScriptColumn[];
  readonly outputs: readonly ScriptPort[];
  readonly variables: readonly { readonly name: string; readonly type: DataType; readonly writable: boolean }[];
}

/** A synchronous output has the input's rows that were sent to it, in order; an asynchronous one, the rows added. */
export interface ScriptOutput {
  readonly op: 'scriptOutput';
  readonly of: Relation;
  readonly output: string;
}
