import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';

// In Union All and Merge, each input column points forward to the output column that it fills.

const property = 'OutputColumnLineageID';

export function readStack(reader: ComponentReader): void {
  for (const { model: input, columns } of reader.inputs) {
    for (const column of columns) {
      const filled = reader.ownColumn(column.text(property))?.model;
      if (filled) filled.sources = { ...filled.sources, [input.name]: column.model.lineageId };
    }
  }
}

export function writeStack(writer: ComponentWriter): void {
  const { columns: outputs } = writer.output().model;
  for (const { model: input, columns } of writer.inputs) {
    for (const column of columns) {
      const [filled, second] = outputs.filter(({ sources }) => sources?.[input.name] === column.model.lineageId);
      column.addReference(property, filled?.id);
      if (second)
        writer.refuse(`puts ${column.model.name} into two columns, which SSIS cannot. Make a copy of it first.`);
    }
  }
}
