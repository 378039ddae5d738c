import type { DataType } from './values.ts';

export interface Declaration {
  readonly name: string;
  readonly type: DataType;
  /** As text, so that no digit is lost: `'12.50'`, `'2024-03-01'`. NULL by default. */
  readonly value?: string | null;
  readonly description?: string;
  /** It takes a time with more digits of a second than it can keep, with a warning. */
  readonly cutsSeconds?: boolean;
}

export interface ParameterDeclaration extends Declaration {
  /** A secret. It has no `value`, and a run takes one from `set` or the environment. */
  readonly sensitive?: boolean;
  /** A run is refused while it has no value. */
  readonly required?: boolean;
}

export interface VariableDeclaration extends Omit<Declaration, 'type'> {
  /** An `Object` holds a result set or a list. */
  readonly type: DataType | 'Object';
  /** `User` by default. */
  readonly namespace?: string;
  /** Makes it computed: it is evaluated whenever it is read. */
  readonly expression?: string;
  readonly readOnly?: boolean;
  /** In a package that is called, it is the caller's variable of this name, if the caller has one. */
  readonly fromCaller?: boolean;
  /** A new value raises OnVariableValueChanged. */
  readonly raisesChangedEvent?: boolean;
}

/** A variable or a parameter of the package. */
export interface Declared<Members> {
  /** Qualified: `User::Count`. */
  readonly name: string;
  /** Changes the members that are given. A new name reaches all that refers to it. */
  configure(changes: Partial<Members>): void;
  remove(): void;
}
