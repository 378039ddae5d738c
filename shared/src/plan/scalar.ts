import type { Comparison, DataType, Value } from '../types/index.ts';

/** How a file or a user spells values. Anything left out is canonical. */
export interface Spelling {
  readonly decimalSeparator?: string;
  readonly groupSeparator?: string;
  /** A strptime pattern: `%d.%m.%Y`. */
  readonly dateFormat?: string;
  /** A cast reads 3/4/2024 and 3.4.2024 as the third of April. */
  readonly dayFirst?: boolean;
}

export interface ConversionRules {
  /**
   * `cast` is SSIS's cast, with the losses that it allows. `exact` moves data: text is canonical (or in
   * `spelling`), true is 1, and a value that would change in any way is marked as an error or a truncation.
   */
  readonly style: 'cast' | 'exact';
  /** What becomes of decimals past the target's scale. Left out, the style decides. */
  readonly excessDecimals?: 'round' | 'cut';
  readonly spelling?: Spelling;
}

export type UnaryOperator = '-' | '!' | '~';
export type ComparisonOperator = '==' | '!=' | '<' | '>' | '<=' | '>=';
export type BinaryOperator = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '&&' | '||' | ComparisonOperator;

/** A checked, typed expression over one row. It never throws: a failure is a mark that travels with its value. */
export type Scalar = { readonly type: DataType } & (
  | { readonly op: 'column'; readonly id: string }
  | { readonly op: 'literal'; readonly value: Value }
  /** By qualified name: `User::Cutoff`, `$Package::Region`, `System::StartTime`. */
  | { readonly op: 'variable'; readonly name: string }
  | { readonly op: 'convert'; readonly operand: Scalar; readonly rules: ConversionRules }
  | { readonly op: 'unary'; readonly operator: UnaryOperator; readonly operand: Scalar }
  | {
      readonly op: 'binary';
      readonly operator: BinaryOperator;
      readonly left: Scalar;
      readonly right: Scalar;
      readonly comparison?: Comparison;
    }
  | { readonly op: 'conditional'; readonly condition: Scalar; readonly whenTrue: Scalar; readonly whenFalse: Scalar }
  /** A function of the expression language, by its upper-case name. */
  | { readonly op: 'call'; readonly name: string; readonly args: readonly Scalar[] }
  /** Always an error, and NULL when ignored. Put it in a branch of a conditional to state a rule. */
  | { readonly op: 'fail'; readonly reason: string; readonly offending?: Scalar }
);
