import type { ReadOutput } from '../flow/component-reader.ts';
import { readExpression, writeExpression } from '../flow/expressions.ts';
import type { ComponentMapping } from '../flow/mapping.ts';

export const conditionalSplit: ComponentMapping = {
  kind: 'conditionalSplit',
  title: 'Conditional Split',
  classes: ['ConditionalSplit'],
  guid: '7F88F654',
  usesDispositions: true,
  inputs: { Input: 'Conditional Split Input' },
  outputs: { Default: 'Conditional Split Default Output', Errors: 'Conditional Split Error Output' },

  read(reader) {
    for (const output of reader.outputs.filter(({ model }) => !model.isErrorOut)) {
      const isDefaultOut = output.flag('IsDefaultOut');
      output.model.properties = isDefaultOut ? { isDefaultOut } : undefined;
      if (!isDefaultOut) output.model.expression = readExpression(reader, output);
    }
    const last = Number.MAX_SAFE_INTEGER;
    const turnOf = (output: ReadOutput): number =>
      output.model.isErrorOut ? last : (output.number('EvaluationOrder') ?? last - 1);
    reader.component.outputs = reader.outputs.toSorted((a, b) => turnOf(a) - turnOf(b)).map(({ model }) => model);
  },

  write(writer) {
    let turn = 0;
    for (const output of writer.outputs.filter(({ model }) => !model.isErrorOut)) {
      if (output.model.properties?.isDefaultOut) output.add('IsDefaultOut', true);
      else {
        writeExpression(writer, output, output.model.expression);
        writer.dispose(output.add('EvaluationOrder', turn++), 'Computation');
      }
    }
  },
};
