import * as z from 'zod';
import type { ComponentEditor } from '../../../editing/index.ts';
import { field } from '../../../fields/index.ts';
import { compare, not, type Rows } from '../../../plan/index.ts';
import { type Context, wholeNumber } from './planning.ts';

const largestSeed = 2 ** 31 - 1;

export const seed = field(z.int().min(0).max(largestSeed).default(0), {
  label: 'Seed',
  help: 'One seed and one input always give the same sample. With 0, each run draws a new one.',
});

export function addSamplingPorts(component: ComponentEditor<unknown>): void {
  component.addInput('Input');
  for (const name of ['Selected', 'Unselected'])
    component.addOutput(name, { synchronousWith: 'Input', exclusionGroup: 1 });
}

interface Draw {
  readonly fn: 'random' | 'shuffledRowNumber';
  readonly seed: number;
  /** A row is selected when it draws less. */
  readonly below: number;
}

export function sample(context: Context, { fn, seed, below }: Draw): Record<string, Rows> {
  const id = context.builder.scratchId();
  const rows = context.rows('Input').window(id, { fn, seed: seed || Math.ceil(Math.random() * largestSeed) });
  const isSelected = compare(rows.column(id), '<', wholeNumber(below));
  return { Selected: rows.filter(isSelected), Unselected: rows.filter(not(isSelected)) };
}
