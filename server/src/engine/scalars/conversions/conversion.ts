import type { ConversionRules } from '@millrace/shared/plan';
import type { DataType } from '@millrace/shared/types';
import type { Steps, Term } from '../steps.ts';

export interface Conversion extends ConversionRules {
  readonly steps: Steps;
  readonly to: DataType;
}

/** Gives the SQL of the converted value, in the carrier of `to`, and records how it can fail. */
export type Converter = (value: Term, conversion: Conversion) => string;
