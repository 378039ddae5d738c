import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';
import { expressible } from '../flow/properties.ts';

export const samplingOutputs = { Selected: 'Sampling Selected Output', Unselected: 'Sampling Unselected Output' };

/** Gives back the number or the percentage of rows. */
export function readSampling(reader: ComponentReader): number | undefined {
  const seed = Math.abs(reader.number('SamplingSeed') ?? 0);
  reader.set({ seed });
  if (seed !== 0)
    reader.notes.push('gives the same sample on every run, but not the one that SSIS gives for that seed.');
  return reader.number('SamplingValue');
}

export function writeSampling(writer: ComponentWriter<{ seed: number }>, value: number): void {
  writer.add('SamplingValue', value, expressible).add('SamplingSeed', writer.properties.seed);
  for (const output of writer.outputs) output.add('Selected', output.model.name === 'Selected');
}
