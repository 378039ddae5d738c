import type { DataType } from './data-type.ts';

/**
 * A value outside the engine is canonical text or null, so that no digit passes through a JS number or Date.
 *
 * | Family    | Form                                                                    |
 * | --------- | ----------------------------------------------------------------------- |
 * | boolean   | `true`, `false`                                                         |
 * | numbers   | `-1234.50`, without grouping; floats may be `1e+300`, `NaN`, `Infinity` |
 * | date      | `2024-03-01`                                                            |
 * | time      | `08:00:00[.fffffff]`                                                    |
 * | timestamp | `2024-03-01 08:00:00[.fffffff]`, then ` +05:30` if it has an offset     |
 * | guid      | `{6F9619FF-8B86-D011-B42D-00C04FC964FF}`                                |
 * | binary    | upper-case hex                                                          |
 */
export type Value = string | null;

export interface TypedValue {
  readonly type: DataType;
  readonly value: Value;
}

/** How strings are compared. Every rule is off unless set, as in SSIS. */
export interface Comparison {
  readonly ignoreCase?: boolean;
  readonly ignoreAccents?: boolean;
  readonly ignoreTrailingSpaces?: boolean;
  readonly ignoreKanaType?: boolean;
  readonly ignoreWidth?: boolean;
  readonly ignoreSymbols?: boolean;
}

export interface SortKey {
  readonly column: string;
  readonly descending?: boolean;
  readonly comparison?: Comparison;
}
