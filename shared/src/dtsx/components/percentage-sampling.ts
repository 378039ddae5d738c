import type { ComponentMapping } from '../flow/mapping.ts';
import { readSampling, samplingOutputs, writeSampling } from './sampling.ts';

export const percentageSampling: ComponentMapping<{ percentage: number; seed: number }> = {
  kind: 'percentageSampling',
  title: 'Percentage Sampling',
  classes: ['PctSampling'],
  guid: '05322586',
  inputs: { Input: 'Percentage Sampling Input 1' },
  outputs: samplingOutputs,
  expressions: { percentage: 'SamplingValue' },

  read: (reader) => reader.set({ percentage: readSampling(reader) }),

  write(writer) {
    const { percentage } = writer.properties;
    if (!Number.isInteger(percentage)) writer.refuse(`takes ${percentage}% of the rows. SSIS needs a whole number.`);
    writeSampling(writer, percentage);
  },
};
